{# The share of the top k positions that hold a relevant item. #}
{% macro precision(k=none) %}
  {{ return(probe_sql.define_metric('precision', k, probe_sql.ratio(probe_sql.hit_count(k), probe_sql.cutoff(k)))) }}
{% endmacro %}
