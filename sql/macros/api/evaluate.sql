{# One read-only SELECT that returns each metric for each run and slice. The arguments are the options' names. #}
{% macro evaluate() -%}
  {% do probe_sql.check_names(kwargs, 'compile') -%}
  {{ probe_sql.model_statement('values', kwargs) }}
{%- endmacro %}

{# The same for each run against `baseline`: a run's name; by default, the control or the first. #}
{% macro compare() -%}
  {% do probe_sql.check_names(kwargs, 'compare') -%}
  {{ probe_sql.model_statement('comparison', kwargs) }}
{%- endmacro %}

{# The chance that each position is looked at, relative to the first, from a click log. #}
{% macro bias() -%}
  {% do probe_sql.check_names(kwargs, 'bias') -%}
  {{ probe_sql.model_statement('bias', kwargs) }}
{%- endmacro %}

{% macro model_statement(select, given) %}
  {# While dbt parses, it only gathers the refs, and each of them stands for the model itself. #}
  {% if execute is false %}{{ return('SELECT 1') }}{% endif %}
  {% set split = probe_sql.split_logged(given, select) if given.get('logged') is not none else none %}
  {% set log = probe_sql.model_job('values', split.log, split.shared) if split else none %}
  {% set job = log if log is string else probe_sql.model_job(select, dict(split.runs, logged=log), split.shared) if split else probe_sql.model_job(select, given) %}
  {% if job is string %}{{ return(job) }}{% endif %}
  {% do probe_sql.set_planner_in_dbt() %}
  {{ return(probe_sql.statement(job)) }}
{% endmacro %}

{# Or, if a source is not built yet, a statement that says so. The `optional` keys of `columns` need fit no source. #}
{% macro model_job(select, given, optional=[]) %}
  {% set given = probe_sql.with_implied(given) %}
  {% set options = probe_sql.checked_options(given) %}
  {% set tables = probe_sql.tables_given(options) %}
  {% for table in tables if table.source.get('is_unbuilt') %}
    {{ return('-- ' ~ table.label ~ ' is not built yet, so its columns cannot be seen.\nSELECT t.build_this_and_compile_again FROM ' ~ table.sql ~ ' AS t') }}
  {% endfor %}
  {% set seen = probe_sql.seen_sources(select, options, tables, optional) if tables | selectattr('columns') | list else {} %}
  {{ return(probe_sql.plan(select, dict(given, **seen))) }}
{% endmacro %}
