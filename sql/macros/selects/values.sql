{# One row per run, slice and metric. #}
{% macro select_values(job) %}
  {% do probe_sql.stop_at_problem(job, 'parts') %}
  {% if job.options.seed_column %}{{ return(probe_sql.select_over_seeds(job)) }}{% endif %}
  {% set has_moments, value = job.statistics.has_moments, probe_sql.value_of(job.metrics) %}
  {% if has_moments %}
  {% call probe_sql.step(job, 'errors', "The sum of the units' squared errors.") %}
  SELECT p.*, {{ probe_sql.squared_errors() }} AS squares
  FROM (SELECT p.*, p.numerator / NULLIF(p.denominator, 0) AS mean FROM parts AS p) AS p
  {% endcall %}
  {% do probe_sql.interval_step(job, 'errors', probe_sql.unless_refused(job, probe_sql.standard_error('p.units')), 'p.units - 1') %}
  {% endif %}
  {% set more %}
    {% for name in ['numerator', 'denominator'] if job.options.parts %}
    {{ probe_sql.unless_refused(job, 'p.' ~ name) }} AS {{ name }},
    {% endfor %}
    {{ probe_sql.select_counts(job, ['skipped']) }}
    {% if has_moments %}
    p.std_error * {{ probe_sql.for_metrics(job.metrics, 'exponential', value, 1) }} AS se,
    {{ probe_sql.bigint('p.units - 1') }} AS df,
    {{ probe_sql.bounds(job, value, value) }}
    {% endif %}
    {{ probe_sql.select_counts(job, job.audit.counts | reject('eq', 'skipped')) }}
    {% for name in job.audit.probe_notes %}
    CASE WHEN p.problem IS NULL THEN p.{{ name }} / NULLIF(p.denominator, 0) END AS {{ name }},
    {% endfor %}
    {{ probe_sql.select_summary(job) }}
    {{ 'p.problem AS problem' if job.checks }}
  {% endset %}
SELECT p.run_name AS run, {{ probe_sql.select_keys(job) }} {{ probe_sql.unless_refused(job, value) }} AS value, {{ probe_sql.bigint('p.n') }} AS n{{ probe_sql.more(more) }}
FROM {{ 'intervals' if has_moments else 'parts' }} AS p
  {% if job.key.result or job.metrics[1:] %}
ORDER BY {{ probe_sql.result_order(job, job.key.result) }}
  {% endif %}
{% endmacro %}

{#
  Inside an analyst's SQL, a row with a problem could be filtered away, so it stops the statement.
  A window sees every row before any condition from outside does.
#}
{% macro stop_at_problem(job, name) %}
  {% if not job.get('stops') %}{{ return(none) }}{% endif %}
  {% set columns = probe_sql.supersede(job, name, 'unstopped') %}
  {% call probe_sql.step(job, name, 'Check: a problem stops the statement.', columns) %}
  SELECT p.*
  FROM (
    SELECT p.*, MAX(CASE {{ probe_sql.stop_when('p.problem IS NOT NULL', probe_sql.stop_message()) }} ELSE 0 END) OVER () AS stopped
    FROM unstopped AS p
  ) AS p
  WHERE p.stopped = 0
  {% endcall %}
{% endmacro %}

{% macro stop_message() %}the input is refused. Select the column problem to see why{% endmacro %}

{% macro unless_refused(job, value) -%}
  {% if job.checks %}CASE WHEN p.problem IS NULL THEN {{ value }} END{% else %}{{ value }}{% endif %}
{%- endmacro %}

{% macro select_counts(job, names) -%}
  {% for name in names if name in job.audit.counts %}
    {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
{%- endmacro %}

{% macro slice_value(slice) %}{{ probe_sql.bucket_name('p.' ~ slice.alias) if slice.is_bucket else 'p.' ~ slice.alias }}{% endmacro %}

{# The runner has its periods as text, which no driver shifts to another zone. #}
{% macro select_keys(job) -%}
  {%- if job.filters.every %}
    {{ (probe_sql.period_name if job.get('names_periods') else probe_sql.period_start)(job.filters, 'p.period_no') }} AS period,
    {% endif -%}
  {%- for slice in job.slices %}{{ probe_sql.slice_value(slice) }} AS {{ probe_sql.verbatim(probe_sql.identifier(slice.name)) }}, {% endfor -%}
  {%- if job.options.per_query %}p.query_id AS query, {% endif -%}
  p.metric AS metric,
{%- endmacro %}

{# The same order on every engine: text by its bytes, empty values last. #}
{% macro key_order(job, keys) -%}
  {% for key in keys %}{{ probe_sql.by_bytes('p.' ~ key) if key in job.key.text else 'p.' ~ key }} NULLS LAST{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro result_order(job, keys) -%}
  {{ probe_sql.key_order(job, keys) }}{{ ', ' if keys }}p.metric_no
{%- endmacro %}
