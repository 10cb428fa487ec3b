{# One over the position of the first relevant item. #}
{% macro mrr(k=none) %}
  {% set estimate %}
    SUM(CASE WHEN {{ probe_sql.is_hit(k) }} THEN {{ probe_sql.first_chance() }} / h.position END)
  {% endset %}
  {{ return(probe_sql.define_metric('mrr', k, probe_sql.one_over(probe_sql.first_hit(k)), needs=[], reweighted=estimate)) }}
{% endmacro %}

{% macro one_over(rank) -%}
  {{ probe_sql.double(1) }} / {{ rank }}
{%- endmacro %}
