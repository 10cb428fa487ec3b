{# The share of queries with a relevant item in the top k. #}
{% macro hit_rate(k=none) %}
  {{ return(probe_sql.define_metric('hit_rate', k, 'MAX(%s)' | format(probe_sql.flag(probe_sql.is_hit(k))))) }}
{% endmacro %}
