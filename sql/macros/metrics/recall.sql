{# The share of the relevant items that are in the top k. #}
{% macro recall(k=none) %}
  {{ return(probe_sql.define_metric('recall', k, probe_sql.ratio(probe_sql.hit_count(k), probe_sql.relevant_items()))) }}
{% endmacro %}
