{# One read-only SELECT that returns each metric for each run and slice. The arguments are the options' names. #}
{% macro evaluate() -%}
  {% do probe_sql.check_names(kwargs, 'compile') -%}
  {{ probe_sql.statement(probe_sql.plan('values', kwargs)) }}
{%- endmacro %}

{# The same for each run against `baseline`: a run's name; by default, the control or the first. #}
{% macro compare() -%}
  {% do probe_sql.check_names(kwargs, 'compare') -%}
  {{ probe_sql.statement(probe_sql.plan('comparison', kwargs)) }}
{%- endmacro %}
