{# From one rank per prediction to the same `hits`, `queries` and `predictions` that lists give. #}

{# What later steps read of a prediction, besides its rank. #}
{% macro ranked_columns(job) %}
  {{ return(job.carried_keys + job.unit_keys + ['weight'] * ('weight' in job.amounts)
    + (['item_id'] if job.weighted_by.popularity or job.weighted_by.degree or job.hide else []) + ['relation'] * job.weighted_by.degree) }}
{% endmacro %}

{% macro ranked(job) %}
  {% set size = probe_sql.catalogue_size(job, job.candidates_from) %}
  {% set candidates = none if not job.needs_candidates else 'r.candidates' if job.candidates_from in ('column', 'scores')
    else probe_sql.graph_candidates(job) if job.candidates_from == 'graph' else size.sql %}
  {% set derived = ['row_no'] + job.bucket_keys %}
  {% set keys = job.carried_keys | reject('in', derived) | list %}
  {% set kept = (probe_sql.ranked_columns(job) + (job.seeded_run_keys + ['head', 'relation', 'tail', 'anchor', 'side'] if job.hide else []))
    | unique | reject('in', derived) | list %}
{{ 'ranked_in_full' if job.hide else 'ranked' }} AS (
  SELECT
    {{ probe_sql.carry('r', kept) }}
    {% for key in job.bucket_keys %}
    {{ probe_sql.bucket_number('b.' ~ job.bucket_by) }} AS {{ key }},
    {% endfor %}
    {% if 'row_no' in job.carried_keys %}
    ROW_NUMBER() {{ probe_sql.over('r', keys, probe_sql.columns_of('r', kept[keys | length:] + ['position']
      + (['candidates'] if 'candidates' in job.amounts else []))) }} AS row_no,
    {% endif %}
    {% if candidates %}
    {{ probe_sql.double(candidates) }} AS candidates,
    CASE WHEN r.position <= {{ candidates }} THEN r.position END AS position,
    'a row ' || COALESCE(r.problem, CASE WHEN r.position > {{ candidates }}
      THEN {{ probe_sql.message('has rank {} among only {} candidates (--candidates, or -c candidates=)', ['r.position', probe_sql.bigint(candidates)]) }}
    END) AS bad_list,
    {% else %}
    r.position AS position,
    'a row ' || r.problem AS bad_list,
    {% endif %}
    {% if job.closed_graph %}
    CASE WHEN f.head IS NULL AND r.problem IS NULL
      THEN {{ probe_sql.message('the triple ({}, {}, {}) is in none of the graph\'s files, whose ids look like "{}" and "{}". Use the graph\'s own ids, or add --allow-unmatched.',
        ['r.head', 'r.relation', 'r.tail', 'graph_checks.example_item', 'graph_checks.example_relation']) }}
    END AS problem,
    {% else %}
    {{ probe_sql.text('NULL') }} AS problem,
    {% endif %}
  {% if job.last %}
  FROM (
    SELECT r.*, {{ probe_sql.latest_first(job, 'r', 'r.seconds', ['r.position NULLS LAST']) }} AS age
    FROM rank_rows AS r
  ) AS r
  {% else %}
  FROM rank_rows AS r
  {% endif %}
  {{ probe_sql.graph_joins(job) }}
  {{ probe_sql.bucket_join(job, 'r') }}
  {{ size.join }}
  {{ 'WHERE r.age <= %d' | format(job.last) if job.last else '' }}
),
{% endmacro %}

{% macro rank_queries(job) %}
  {% set alike = job.carried_keys + job.unit_keys + ['weight'] * ('weight' in job.amounts) + ['position', 'bad_list']
    + ['candidates'] * ('h.candidates' in job.uses) %}
-- Each prediction is a query with one relevant item. Equal ones are scored once, and counted.
hits AS (
  SELECT
    {{ probe_sql.carry('r', alike) }}
    {{ probe_sql.double(1) }} AS grade, TRUE AS relevant,
    {% for name in ['hit_number', 'ideal_position', 'relevant_count'] if name in job.uses %}
    1 AS {{ name }},
    {% endfor %}
    {% for name in job.above %}
    {{ probe_sql.double(0) }} AS {{ name }},
    {% endfor %}
    COUNT(*) AS copies,
    MIN(r.problem) AS problem,
  FROM ranked AS r
  {{ probe_sql.group_by('r', alike) }}
),
queries AS (
  SELECT
    {{ probe_sql.carry('h', alike) }}
    {{ probe_sql.metric_aggregates(job, 'hits') }}
    MIN(h.copies) AS listed,
    {{ 'CASE WHEN h.bad_list IS NULL THEN MIN(h.copies) ELSE 0 END' if job.max_bad else 'MIN(h.copies)' }} AS counted,
    MIN(h.problem) AS problem,
  FROM hits AS h
  {{ probe_sql.group_by('h', alike) }}
),
{% endmacro %}

{% macro rank_predictions(job) %}
predictions AS (
  SELECT
    {{ probe_sql.carry('r', job.carried_keys + job.unit_keys + ['position'] + (['candidates'] if job.needs_candidates else [])) }}
    {{ 'r.weight' if 'weight' in job.amounts else 1 }} AS weight,
    {{ probe_sql.flag('r.position IS NULL') }} AS missed,
    {% if job.weighted_by.popularity or job.weighted_by.degree %}
    r.item_id AS item_id,
    {% endif %}
    {% if job.weighted_by.popularity %}
    p.popularity AS popularity,
    {% endif %}
    {% if job.weighted_by.degree %}
    d.degree AS degree,
    rd.degree AS relation_degree,
    {% endif %}
    {{ probe_sql.text('NULL') }} AS problem,
  FROM ranked AS r
  {% if job.weighted_by.popularity %}
  LEFT JOIN item_popularity AS p ON p.item_id = r.item_id
  {% endif %}
  {% if job.weighted_by.degree %}
  LEFT JOIN degrees AS d ON d.item_id = r.item_id
  LEFT JOIN relation_degrees AS rd ON {{ probe_sql.same('rd', 'r', ['item_id', 'relation']) }}
  {% endif %}
  {% if job.max_bad %}
  WHERE r.bad_list IS NULL
  {% endif %}
),
{% endmacro %}
