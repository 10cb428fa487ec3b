{# --scores: from a score for each candidate to the filtered rank of each true answer. #}
{% macro ranks_from_scores(job) %}
  {% set triple = ['head', 'relation', 'tail'] %}
  {% set keys = job.seeded_run_keys + triple + ['side'] %}
  {% set properties = job.read_slices | map(attribute='alias') | list + job.amounts + job.unit_keys %}
  {% set kept = ['k.answer IS NULL'] * (job.triples | length > 0) + ['e.answer IS NULL'] * (not job.closed_graph) %}
  {% set other = 'r.candidate <> r.item_id AND ' ~ kept | join(' AND ') %}
own_scores AS (
  SELECT
    {{ probe_sql.carry('r', keys) }}
    MAX(r.score) AS score,
    {{ probe_sql.spell('nullable', 'COUNT(*)') }} AS copies,
  FROM score_rows AS r
  WHERE r.candidate = r.item_id
  {{ probe_sql.group_by('r', keys) }}
),
  {% if not job.closed_graph %}
evaluated_facts AS (
  SELECT DISTINCT {{ probe_sql.carry('o', job.run_keys + triple) }}
  FROM own_scores AS o
),
  {% endif %}
-- Other true answers to the same question are no rivals.
rivals AS (
  SELECT
    {{ probe_sql.carry('r', keys) }}
    {% for name in properties + job.time_keys + job.period_keys + ['query_id'] * job.per_query %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    COUNT(CASE WHEN {{ other }} THEN 1 END) AS others,
    COUNT(CASE WHEN {{ other }} AND r.score > o.score THEN 1 END) AS higher,
    COUNT(CASE WHEN {{ other }} AND r.score = o.score THEN 1 END) AS tied,
    COALESCE(MIN(r.problem), CASE
      WHEN MAX(o.copies) IS NULL THEN 'has no score for its own answer (-c candidate=)'
      WHEN MAX(o.copies) > 1 THEN 'scores its own answer more than once. Tell runs and seeds apart with -c run= and -c seed='
      {{ probe_sql.check_constant(job, 'r', properties) }}
    END) AS problem,
  FROM score_rows AS r
  LEFT JOIN own_scores AS o ON {{ probe_sql.same('o', 'r', keys) }}
  {% for alias, facts, shared in [('k', 'facts', [])] * (job.triples | length > 0) + [('e', 'evaluated_facts', job.run_keys)] * (not job.closed_graph) %}
  LEFT JOIN ({{ probe_sql.ends(facts, shared) }}
  ) AS {{ alias }} ON {{ alias }}.answer = r.candidate AND {{ probe_sql.same(alias, 'r', shared + ['anchor', 'relation', 'side']) }}
  {% endfor %}
  {{ probe_sql.group_by('r', keys) }}
),
rank_rows AS (
  SELECT
    {{ probe_sql.carry('r', keys + properties + job.time_keys + job.period_keys + ['query_id'] * job.per_query) }}
    CASE WHEN r.side = 'tail' THEN r.head ELSE r.tail END AS anchor,
    CASE WHEN r.side = 'tail' THEN r.tail ELSE r.head END AS item_id,
    {{ probe_sql.double('1 + r.higher') }} + {{ probe_sql.number({'optimistic': 0, 'pessimistic': 1}.get(job.ties, 0.5)) }} * r.tied AS position,
    1 + r.others AS candidates,
    CASE WHEN r.problem IS NOT NULL
      THEN {{ probe_sql.message('of ({}, {}, {}) ', ['r.head', 'r.relation', 'r.tail']) }} || r.problem
    END AS problem,
  FROM rivals AS r
),
{% endmacro %}
