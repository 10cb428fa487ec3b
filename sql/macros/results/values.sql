{# The statement's own SELECT: one row per run, slice and metric. #}
{% macro select_values(job, audit) %}
SELECT
  p.run_name AS run,
  {{ probe_sql.select_keys(job) }}
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.value_of(job, 'p') }} END AS value,
  {{ probe_sql.bigint('p.n') }} AS n,
  {% for name in ['numerator', 'denominator'] if job.parts %}
  CASE WHEN p.problem IS NULL THEN p.{{ name }} END AS {{ name }},
  {% endfor %}
  {% if job.max_bad %}
  {{ probe_sql.bigint('p.skipped') }} AS skipped,
  {% endif %}
  {% if job.has_moments %}
  CASE WHEN p.problem IS NULL
    THEN {{ probe_sql.standard_error(probe_sql.squared_errors('p.'), 'p.units') }} * {{ probe_sql.for_metrics(job, 'p', 'exponential', probe_sql.value_of(job, 'p'), 1) }}
  END AS se,
  {{ probe_sql.bigint('p.units - 1') }} AS df,
  {% endif %}
  {% for name in audit.counts %}
  {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
  {% for name in job.probe_notes %}
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.ratio('p.' ~ name, 'p.denominator') }} END AS {{ name }},
  {% endfor %}
  p.problem AS problem,
FROM parts AS p
ORDER BY {{ probe_sql.result_order(job, job.result_keys) }}
{% endmacro %}

{% macro slice_value(slice) %}{{ return(probe_sql.bucket_name('p.' ~ slice.alias) if slice.is_bucket else 'p.' ~ slice.alias) }}{% endmacro %}

{% macro select_keys(job) %}
  {% if job.every %}
  {{ probe_sql.period_name(job, 'p.period_no') }} AS period,
  {% endif %}
  {% for slice in job.slices %}
  {{ probe_sql.slice_value(slice) }} AS {{ probe_sql.identifier(slice.name) }},
  {% endfor %}
  {% if job.per_query %}
  p.query_id AS query,
  {% endif %}
  p.metric AS metric,
{% endmacro %}

{# The same order on every engine: text by its bytes, empty values last. #}
{% macro result_order(job, keys) -%}
  {% for key in keys %}{{ probe_sql.spell('byte_order', 'p.' ~ key) if key in job.text_keys else 'p.' ~ key }} NULLS LAST, {% endfor %}p.metric_no
{%- endmacro %}
