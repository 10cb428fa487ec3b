{# The sum of the grades in the top k: clicks, conversions or revenue for each query. #}
{% macro gain(k=none) %}
  {% set grades %}
    SUM(CASE WHEN h.grade > 0 AND {{ probe_sql.within(k) }} THEN h.grade END)
  {% endset %}
  {{ return(probe_sql.define_metric('gain', k, grades, needs=[], bounded=false)) }}
{% endmacro %}
