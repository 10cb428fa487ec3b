{#
  Open-world consistency. Each scenario hides a share of the evaluated facts; scenario 0 hides none.
  From here on the scenario is part of the run, so the usual steps score each one.
#}
{% macro with_scenarios(job) %}
  {% set keys = {} %}
  {% for name in ['run_keys', 'carried_keys', 'result_run_keys', 'result_keys'] %}{% do keys.update({name: job[name] + ['scenario']}) %}{% endfor %}
  {{ return(dict(job, **keys)) }}
{% endmacro %}

{% macro hidden_ranks(job) %}
  {% set scenarios = [[0, 0, probe_sql.literal('')]] %}
  {% for share in job.hide %}
    {% for repeat in range(job.repeats) %}{% do scenarios.append([scenarios | length, repeat, probe_sql.hash_limit(share)]) %}{% endfor %}
  {% endfor %}
  {% set question = job.seeded_run_keys + ['anchor', 'relation', 'side'] %}
  {% set triple = [] %}
  {% for end in ['head', 'relation', 'tail'] %}{% do triple.append({'sql': 'r.' ~ end, 'type': 'text', 'simple': true}) %}{% endfor %}
  {% set kept = probe_sql.ranked_columns(job) + ['position', 'bad_list'] + ['candidates'] * job.needs_candidates %}
  {% set in_order = 'COALESCE(h.position, 1e300), %s ROWS UNBOUNDED PRECEDING' | format(probe_sql.spell('byte_order', probe_sql.text('h.item_id'))) %}
hashed_facts AS (
  SELECT
    {{ probe_sql.carry('r', (kept + question) | unique | list) }}
    n.repeat_no AS repeat_no,
    {{ probe_sql.hash_of(job.seed, probe_sql.text('n.repeat_no') ~ " || ':' || " ~ probe_sql.as_key(triple)) }} AS digest,
    COALESCE(r.problem, CASE WHEN r.copies > 1
      THEN {{ probe_sql.message('({}, {}, {}) is ranked more than once. Tell runs and seeds apart with -c run= and -c seed=.', ['r.head', 'r.relation', 'r.tail']) }}
    END) AS problem,
  FROM (
    SELECT r.*, COUNT(*) {{ probe_sql.over('r', question + ['item_id']) }} AS copies FROM ranked_in_full AS r
  ) AS r
  CROSS JOIN (
  {{ probe_sql.constant_rows(['repeat_no'], range(job.repeats) | batch(1) | list) }}
  ) AS n
),
-- A hidden fact is no longer scored, and no longer filtered from the other answers' candidates.
ranked AS (
  SELECT {{ probe_sql.carry('h', kept + ['scenario', 'problem']) }}
  FROM (
    SELECT
      {{ probe_sql.carry('h', kept | reject('in', ['position', 'candidates']) | list + ['scenario', 'problem', 'is_hidden']) }}
      h.position + SUM(h.is_hidden) {{ probe_sql.over('h', question + ['scenario'], in_order) }} AS position,
      {% if job.needs_candidates %}
      h.candidates + SUM(h.is_hidden) {{ probe_sql.over('h', question + ['scenario']) }} AS candidates,
      {% endif %}
    FROM (
      SELECT f.*, s.scenario AS scenario, {{ probe_sql.flag(probe_sql.spell('byte_order', 'f.digest') ~ ' < s.below') }} AS is_hidden
      FROM hashed_facts AS f
      JOIN (
      {{ probe_sql.constant_rows(['scenario', 'repeat_no', 'below'], scenarios) }}
      ) AS s ON s.repeat_no = f.repeat_no
    ) AS h
  ) AS h
  WHERE h.is_hidden = 0
),
{% endmacro %}

{# Kendall's tau-b between the runs' order with and without the hidden facts. #}
{% macro select_consistency(job) %}
  {% set shares = [] %}
  {% for share in job.hide %}{% do shares.append([loop.index0, probe_sql.number(share)]) %}{% endfor %}
  {% set order = 'CASE WHEN a.{0} > b.{0} + 1e-12 THEN 1 WHEN a.{0} < b.{0} - 1e-12 THEN -1 ELSE 0 END' %}
  {% set before, after = order.format('in_full'), order.format('value') %}
scenario_values AS (
  SELECT
    {{ probe_sql.carry('p', ['scenario', 'metric_no', 'metric']) }}
    DENSE_RANK() OVER (ORDER BY {{ probe_sql.columns_of('p', job.result_run_keys[:-1]) }}) AS run_no,
    {{ probe_sql.value_of(job, 'p') }} AS value,
    MAX(CASE WHEN p.scenario = 0 THEN {{ probe_sql.value_of(job, 'p') }} END) {{ probe_sql.over('p', job.result_run_keys[:-1] + ['metric_no']) }} AS in_full,
    MIN(CASE WHEN COALESCE(p.scenario, 0) = 0 THEN p.problem END) OVER () AS problem,
  FROM parts AS p
),
scenario_summaries AS (
  SELECT
    {{ probe_sql.carry('a', ['scenario', 'metric_no', 'metric']) }}
    AVG({{ probe_sql.double('CASE WHEN a.run_no = b.run_no THEN ABS(a.value - a.in_full) END') }}) AS drift,
    {{ probe_sql.ratio('SUM(%s * %s)' | format(before, after),
      'SQRT(%s * %s)' | format(probe_sql.double('SUM(ABS(%s))' | format(before)), probe_sql.double('SUM(ABS(%s))' | format(after)))) }} AS kendall_tau,
    MIN(a.problem) AS problem,
  FROM scenario_values AS a
  JOIN scenario_values AS b ON b.metric_no = a.metric_no AND COALESCE(b.scenario, 0) = COALESCE(a.scenario, 0)
  {{ probe_sql.group_by('a', ['scenario', 'metric_no', 'metric']) }}
),
SELECT
  h.hide AS hide,
  s.metric AS metric,
  {% for name in ['drift', 'kendall_tau'] %}
  AVG({{ probe_sql.double('CASE WHEN s.problem IS NULL AND s.scenario BETWEEN h.share_no * %d + 1 AND (h.share_no + 1) * %d THEN s.%s END' | format(job.repeats, job.repeats, name)) }}) AS {{ name }},
  {% endfor %}
  MIN(s.problem) AS problem,
FROM scenario_summaries AS s
CROSS JOIN (
  {{ probe_sql.constant_rows(['share_no', 'hide'], shares) }}
) AS h
GROUP BY h.share_no, h.hide, s.metric_no, s.metric
ORDER BY h.share_no, s.metric_no
{% endmacro %}
