{#
  --into: the table that keeps the parts of each period. This is format 1.

  Rows are only ever added, a whole period in one statement, under the number of their batch. A
  period's rows are those of its highest batch; older ones are deleted where the engine can. So a
  writer that is killed, or two at once, leave nothing half done.
#}
{% macro history_format() %}{{ return(1) }}{% endmacro %}

{% macro history_columns() %}
  {{ return({
    'probe_sql_format': 'bigint', 'settings': 'text', 'batch': 'bigint', 'run': 'text', 'period_no': 'bigint', 'period': 'text',
    'slice': 'text', 'metric': 'text', 'numerator': 'double', 'denominator': 'double', 'n': 'bigint',
  }) }}
{% endmacro %}

{% macro select_history(job) %}
SELECT
  {{ probe_sql.carry('h', ['run', 'period_no']) }}
  {{ probe_sql.period_name(job, 'h.period_no') }} AS period,
  {{ probe_sql.carry('h', ['slice', 'metric', 'numerator', 'denominator']) }}
  {{ probe_sql.bigint('h.n') }} AS n,
  h.problem AS problem,
FROM history AS h
{% endmacro %}

{% macro create_history(table) -%}
CREATE TABLE IF NOT EXISTS {{ table }} (
  {%- for name, type in probe_sql.history_columns().items() %}
  {{ name }} {{ probe_sql.spell(type, 'x')[10:-1] }}{{ ',' if not loop.last else '' }}
  {%- endfor %}
){{ probe_sql.spelling('table_settings') }}
{%- endmacro %}

{# `rows` are those of `select_history`, less `problem`. #}
{% macro insert_history(table, settings, batch, rows) %}
  {% set columns = probe_sql.history_columns() %}
  {% set names = (columns | list)[3:] %}
  {% set literals = [] %}
  {% for run, period_no, period, slice, metric, numerator, denominator, n in rows %}
    {% do literals.append([probe_sql.literal(run), period_no, probe_sql.literal(period), probe_sql.literal(slice), probe_sql.literal(metric),
      probe_sql.number(numerator), probe_sql.number(denominator), n]) %}
  {% endfor %}
  {% set sql %}
INSERT INTO {{ probe_sql.verbatim(table) }} ({{ columns | join(', ') }})
SELECT {{ probe_sql.bigint(probe_sql.history_format()) }}, {{ probe_sql.text(probe_sql.literal(settings)) }}, {{ probe_sql.bigint(batch) }},
  {% for name in names %}{{ probe_sql.spell(columns[name], 'r.' ~ name) }}, {% endfor %}
FROM (
  {{ probe_sql.constant_rows(names, literals) }}
) AS r
  {% endset %}
  {{ return(probe_sql.tidy(sql)) }}
{% endmacro %}

{% macro delete_superseded(table, batch, periods) -%}
  {% if probe_sql.spelling('deletes') %}DELETE FROM {{ table }} WHERE batch < {{ batch }} AND period_no IN ({{ periods | join(', ') }}){% endif %}
{%- endmacro %}

{% macro current_history(table) -%}
  (
    SELECT * FROM (SELECT h.*, MAX(h.batch) OVER (PARTITION BY h.period_no) AS latest FROM {{ probe_sql.verbatim(table) }} AS h) AS h
    WHERE h.batch = h.latest
  )
{%- endmacro %}

{# What the table holds: a row for each period, and for each kind of settings if it has been mixed. #}
{% macro stored_periods(table) %}
  {{ return(probe_sql.tidy('SELECT h.settings, h.period_no, MIN(h.period), MAX(h.batch)\nFROM '
    ~ probe_sql.current_history(table) ~ ' AS h\nGROUP BY h.settings, h.period_no ORDER BY h.period_no')) }}
{% endmacro %}

{% macro stored_rows(table, first_period) %}
  {{ return(probe_sql.tidy('SELECT ' ~ probe_sql.columns_of('h', (probe_sql.history_columns() | list)[3:]) ~ '\nFROM '
    ~ probe_sql.current_history(table) ~ ' AS h\nWHERE h.period_no >= ' ~ first_period)) }}
{% endmacro %}

{% macro monitor_stored(table, metrics, every, timezone, watch) %}
  {% set numbered, rows = [], [] %}
  {% for metric in metrics | unique(attribute='name') %}
    {% do numbered.append(dict(metric, no=loop.index)) %}
    {% do rows.append([loop.index, probe_sql.literal(metric.name)]) %}
  {% endfor %}
  {% set sql %}
WITH
history AS (
  SELECT {{ probe_sql.carry('h', ['run', 'period_no', 'slice', 'metric', 'numerator', 'denominator']) }}m.metric_no AS metric_no,
    {{ probe_sql.double('h.n') }} AS n, {{ probe_sql.text('NULL') }} AS problem
  FROM {{ probe_sql.current_history(table) }} AS h
  JOIN (
  {{ probe_sql.constant_rows(['metric_no', 'metric'], rows) }}
  ) AS m ON m.metric = h.metric
),
{{ probe_sql.select_monitor({'every': every, 'timezone': probe_sql.zone(timezone), 'aggregates': numbered | selectattr('numerator', 'defined') | list}, watch) }}
  {% endset %}
  {{ return(probe_sql.tidy(sql)) }}
{% endmacro %}

{# Parts that depend on other periods' rows, or on today's date, would not equal those of a full run. #}
{% macro check_storable(job) %}
  {% set unstorable = job.coverages + job.composites + job.probes | selectattr('beta') | selectattr('weights', 'eq', 'graph') | list
    + (job.probes if job.candidates_from == 'graph' and not job.closed_graph else []) %}
  {% for metric in unstorable %}{{ probe_sql.refuse(metric.name ~ ' depends on the whole of the data, so cannot be kept with --into.') }}{% endfor %}
  {% if 'published' in job.attributes and job.as_of_is_now %}
    {% do probe_sql.refuse_users(job, ['h.freshness'], 'changes from day to day, so needs a fixed --as-of to be kept with --into.') %}
  {% endif %}
{% endmacro %}
