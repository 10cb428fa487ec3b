{# One over the position of the first relevant item. #}
{% macro mrr(k=none) %}
  {{ return(probe_sql.define_metric('mrr', k, probe_sql.one_over(probe_sql.first_hit(k)))) }}
{% endmacro %}

{% macro first_hit(k) %}{{ return('MIN(CASE WHEN %s THEN h.position END)' | format(probe_sql.is_hit(k))) }}{% endmacro %}

{% macro one_over(rank) -%}
  COALESCE({{ probe_sql.ratio(1, rank) }}, 0)
{%- endmacro %}
