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

{% macro model_statement(select, given) %}
  {# While dbt parses, it only gathers the refs, and each of them stands for the model itself. #}
  {% if execute is false %}{{ return('SELECT 1') }}{% endif %}
  {% set given = probe_sql.with_implied(given) %}
  {% set options = probe_sql.checked_options(given) %}
  {% set tables = probe_sql.tables_given(options) %}
  {% for table in tables if table.source.get('is_unbuilt') %}
    {{ return('-- ' ~ table.label ~ ' is not built yet, so its columns cannot be seen.\nSELECT t.build_this_and_compile_again FROM ' ~ table.sql ~ ' AS t') }}
  {% endfor %}
  {% do probe_sql.set_planner_in_dbt() %}
  {% set seen = probe_sql.seen_sources(select, options, tables) if tables | selectattr('columns') | list else {} %}
  {{ return(probe_sql.statement(probe_sql.plan(select, dict(given, **seen)))) }}
{% endmacro %}
