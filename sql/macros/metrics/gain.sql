{# The sum of the grades in the top k: clicks, conversions or revenue for each query. #}
{% macro gain(k=none) %}
  {{ return(probe_sql.define_metric('gain', k, probe_sql.sum_of_gains('h.grade', k), needs=[], bounded=false,
    reweighted=probe_sql.sum_of_gains('h.ratio * h.grade', k))) }}
{% endmacro %}

{% macro sum_of_gains(gain, k) -%}
  SUM(CASE WHEN h.grade > 0 AND {{ probe_sql.within(k) }} THEN {{ gain }} END)
{%- endmacro %}
