{#
  --into: the table that keeps the parts of each period. This is format 1.

  Rows are only ever added, a whole period in one statement, under the number of their batch. A
  period's rows are those of its highest batch; older ones are deleted where the engine can. So a
  writer that is killed, or two at once, leave nothing half done.
#}
{% macro history_format() %}{{ return(1) }}{% endmacro %}

{# The columns that differ from row to row, and their types. #}
{% macro history_parts() %}
  {{ return({
    'run': 'text', 'period_no': 'bigint', 'period': 'text', 'slice': 'text', 'metric': 'text',
    'numerator': 'double', 'denominator': 'double', 'n': 'bigint',
  }) }}
{% endmacro %}

{% macro select_history(job) %}
  {% do probe_sql.live_history(job) %}
SELECT
  {{ probe_sql.carry('h', ['run', 'period_no']) }}
  {{ probe_sql.period_name(job.filters, 'h.period_no') }} AS period,
  {{ probe_sql.carry('h', ['slice', 'metric', 'numerator', 'denominator']) }}
  {{ probe_sql.bigint('h.n') }} AS n,
  {{ probe_sql.select_summary(job, table='h') }}
  {{ probe_sql.pick('h', job.audit.verdict) }}
FROM history AS h
{% endmacro %}

{% macro create_history(table) -%}
CREATE TABLE IF NOT EXISTS {{ table }} (
  probe_sql_format {{ probe_sql.type_name('bigint') }},
  settings {{ probe_sql.type_name('text') }},
  batch {{ probe_sql.type_name('bigint') }}
  {%- for name, type in probe_sql.history_parts().items() %},
  {{ name }} {{ probe_sql.type_name(type) }}
  {%- endfor %}
){{ probe_sql.spelling('table_settings') }}
{%- endmacro %}

{# `rows` have the columns of `history_parts`. #}
{% macro insert_history(table, settings, batch, rows) -%}
  {%- set columns, literals = probe_sql.history_parts(), [] -%}
  {%- for run, period_no, period, slice, metric, numerator, denominator, n in rows -%}
    {%- do literals.append([probe_sql.literal(run), period_no, probe_sql.literal(period), probe_sql.literal(slice), probe_sql.literal(metric),
      probe_sql.number(numerator), probe_sql.number(denominator), n]) -%}
  {%- endfor -%}
INSERT INTO {{ table }} (probe_sql_format, settings, batch, {{ columns | join(', ') }})
SELECT
  {{ probe_sql.bigint(probe_sql.history_format()) }}, {{ probe_sql.text(probe_sql.literal(settings)) }}, {{ probe_sql.bigint(batch) }},
  {% for name, type in columns.items() %}{{ probe_sql.spell(type, 'r.' ~ name) }}{{ ', ' if not loop.last }}{% endfor %}
FROM ({{ probe_sql.constant_rows(columns | list, literals) }}) AS r
{%- endmacro %}

{% macro delete_superseded(table, batch, periods) -%}
  {% if probe_sql.spelling('deletes') %}DELETE FROM {{ table }} WHERE batch < {{ batch }} AND period_no IN ({{ periods | join(', ') }}){% endif %}
{%- endmacro %}

{% macro current_history(table) -%}
  SELECT * FROM (SELECT h.*, MAX(h.batch) OVER (PARTITION BY h.period_no) AS latest FROM {{ table }} AS h) AS h
  WHERE h.batch = h.latest
{%- endmacro %}

{# What the table holds: a row for each period, and for each kind of settings if it has been mixed. #}
{% macro stored_periods(table) -%}
SELECT h.settings, h.period_no, MIN(h.period), MAX(h.batch)
FROM ({{ probe_sql.current_history(table) }}) AS h
GROUP BY h.settings, h.period_no
ORDER BY h.period_no
{%- endmacro %}

{% macro stored_rows(table, first_period) -%}
SELECT {{ probe_sql.columns_of('h', probe_sql.history_parts()) }}
FROM ({{ probe_sql.current_history(table) }}) AS h
WHERE h.period_no >= {{ first_period }}
{%- endmacro %}

{% macro monitor_stored(table, metrics, given) %}
  {% set options, numbered = probe_sql.checked_options(given), [] %}
  {% for metric in metrics %}{% do numbered.append(dict(metric, no=loop.index)) %}{% endfor %}
  {% set job = {'steps': [], 'options': options, 'filters': probe_sql.plan_filters(options), 'metrics': numbered,
    'summary': probe_sql.no_summary(), 'audit': {'verdict': ['problem']} } %}
  {% call probe_sql.step(job, 'stored', 'The rows of the history that count.', reads_user_sql=true) %}
  {{ probe_sql.current_history(probe_sql.verbatim(table)) }}
  {% endcall %}
  {% do probe_sql.metric_names(job) %}
  {% call probe_sql.step(job, 'history', 'The parts of each period.') %}
  SELECT
    {{ probe_sql.carry('h', ['run', 'period_no', 'slice', 'metric', 'numerator', 'denominator']) }}
    m.metric_no AS metric_no,
    {{ probe_sql.double('h.n') }} AS n,
    {{ probe_sql.text('NULL') }} AS problem
  FROM stored AS h
  JOIN metrics AS m ON m.metric = h.metric
  {% endcall %}
  {{ return(probe_sql.rendered(job.steps, probe_sql.select_bands(job))) }}
{% endmacro %}
