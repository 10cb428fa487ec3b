{# One row per slice and position. Runs are pooled. #}
{% macro select_bias(job) %}
  {% set slices, evidence = probe_sql.bias_slices(job), probe_sql.bias_evidence() %}
  {% set counts = job.audit.counts | reject('eq', 'nothing_hit') | list %}
  {% do probe_sql.solved_positions(job) %}
  {% do probe_sql.propensity_errors(job) %}
  {% call probe_sql.step(job, 'log_slices', 'The slices, with what the checks found in any run.') %}
  SELECT
    {{ probe_sql.carry('p', slices) }}
    {% for name in counts %}
      {% set once = 'p.' ~ name if name == 'skipped' else 'CASE WHEN p.' ~ ('place' if name in probe_sql.counts_of_no_run() else 'place_in_run') ~ ' = 1 THEN p.' ~ name ~ ' END' %}
    SUM(SUM({{ once }})) OVER () AS {{ name }},
    {% endfor %}
    {% for name in job.audit.verdict %}
    {{ 'MIN(MIN' if name == 'problem' else 'MAX(MAX' }}(p.{{ name }})) OVER () AS {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
    {% if counts %}
  FROM (
    SELECT p.*, ROW_NUMBER() OVER (ORDER BY p.n) AS place, ROW_NUMBER() OVER ({{ probe_sql.partition_by('p', job.key.run) }} ORDER BY p.n) AS place_in_run
    FROM parts AS p
  ) AS p
    {% else %}
  FROM parts AS p
    {% endif %}
  {{ probe_sql.group_by('p', slices) }}
  {% endcall %}
  {% call probe_sql.step(job, 'log_extent', 'What the estimate leaves out.') %}
  SELECT COALESCE(MAX(l.last_position), 1) AS deepest,
    {{ 'COUNT(CASE WHEN l.last_position > 0 AND l.query_text IS NULL THEN 1 END)' if job.key.searched else 0 }} AS textless
  FROM lists AS l
  {% endcall %}
  {% call probe_sql.step(job, 'biases', 'Each position of each slice, with or without evidence.', ['problem']) %}
  SELECT {{ probe_sql.carry('p', slices + job.audit.counts) }}{{ probe_sql.carry('x', ['deepest', 'textless']) }}j.position AS position,
    {{ probe_sql.carry('e', ['propensity', 'is_linked', 'variance'] + evidence) }}
    MAX(e.strength) {{ probe_sql.over('p', slices) }} AS strength,
    COALESCE(p.problem, {{ probe_sql.bias_problem(job, 'MAX(e.strength) OVER ()', 'MAX(e.is_linked * (e.showings - e.clicks)) OVER ()') }}) AS problem
  FROM log_slices AS p
  CROSS JOIN log_extent AS x
  CROSS JOIN first_positions AS j
  LEFT JOIN propensity_errors AS e ON {% for name in slices %}e.{{ name }} = {{ probe_sql.slice_key('p', name) }} AND {% endfor %}e.position = j.position
  WHERE j.position <= x.deepest OR j.position = 1
  {% endcall %}
  {% do probe_sql.stop_at_problem(job, 'biases') %}
  {% set is_known = 'p.problem IS NULL AND p.is_linked > 0 AND p.strength >= ' ~ probe_sql.least_strength() %}
  {% set margin = probe_sql.number(1.959963984540054) ~ ' * SQRT(' ~ probe_sql.smaller('p.variance', 10000) ~ ')' %}
SELECT
  {% for slice in job.slices %}
  p.{{ slice.alias }} AS {{ probe_sql.verbatim(probe_sql.identifier(slice.name)) }},
  {% endfor %}
  p.position AS position,
  CASE WHEN {{ is_known }} THEN p.propensity END AS propensity,
  CASE WHEN {{ is_known }} THEN p.propensity / EXP({{ margin }}) END AS low,
  CASE WHEN {{ is_known }} THEN p.propensity * EXP({{ margin }}) END AS high,
  {% for name in evidence %}
  {{ probe_sql.bigint('FLOOR(COALESCE(p.' ~ name ~ ', 0) + 0.5)') }} AS {{ name }},
  {% endfor %}
  {% for name in ['deepest', 'textless'] + job.audit.counts %}
  {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
  p.problem AS problem
FROM biases AS p
ORDER BY {{ probe_sql.key_order(job, slices + ['position']) }}
{% endmacro %}

{% macro counts_of_no_run() %}{{ return(['lists_unrequested', 'requests_left_out', 'unlisted_left_out', 'uncredited', 'unrated']) }}{% endmacro %}
