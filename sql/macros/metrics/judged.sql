{# The share of the items shown in the top k that have a judgment.
   Needs: lists #}
{% macro judged(k=none) %}
  {{ return(dict(probe_sql.mean_of_shown('judged', k, probe_sql.flag('s.grade IS NOT NULL'), bounded=true), denominator=none)) }}
{% endmacro %}
