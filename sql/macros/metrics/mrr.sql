{# One over the position of the first relevant item. #}
{% macro mrr(k=none) %}
  {{ return(probe_sql.define_metric('mrr', k, probe_sql.one_over(probe_sql.first_hit(k)), needs=[])) }}
{% endmacro %}

{% macro one_over(rank) -%}
  {{ probe_sql.double(1) }} / {{ rank }}
{%- endmacro %}
