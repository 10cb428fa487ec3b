{# The statement's own SELECT: one row per run, slice and metric. #}
{% macro select_values(job, audit) %}
SELECT
  p.run_name AS run,
  {% if job.every %}
  {{ probe_sql.period_name(job, 'p.period_no') }} AS period,
  {% endif %}
  {% for slice in job.slices %}
  {{ probe_sql.bucket_name('p.' ~ slice.alias) if slice.is_bucket else 'p.' ~ slice.alias }} AS {{ probe_sql.identifier(slice.name) }},
  {% endfor %}
  {% if job.per_query %}
  p.query_id AS query,
  {% endif %}
  p.metric AS metric,
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.value_of(job, 'p') }} END AS value,
  {{ probe_sql.bigint('p.n') }} AS n,
  {% for name in ['numerator', 'denominator'] if job.parts %}
  CASE WHEN p.problem IS NULL THEN p.{{ name }} END AS {{ name }},
  {% endfor %}
  {% for name in (['skipped'] if job.max_bad else []) + audit.counts | list %}
  {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
  {% for name in job.probe_notes %}
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.ratio('p.' ~ name, 'p.denominator') }} END AS {{ name }},
  {% endfor %}
  p.problem AS problem,
FROM parts AS p
ORDER BY {% for key in job.result_keys %}{{ probe_sql.sort_key(job, 'p', key) }}, {% endfor %}p.metric_no
{% endmacro %}

{# The same order on every engine: text by its bytes, empty values last. #}
{% macro sort_key(job, table, key) %}
  {% set column = table ~ '.' ~ key %}
  {{ return((probe_sql.spell('byte_order', column) if key in job.text_keys else column) ~ ' NULLS LAST') }}
{% endmacro %}
