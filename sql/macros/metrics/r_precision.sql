{# Precision at R, the number of relevant items. #}
{% macro r_precision() %}
  {{ return(probe_sql.define_metric('r_precision', none,
    probe_sql.ratio(probe_sql.hit_count('h.relevant_count'), probe_sql.relevant_items()))) }}
{% endmacro %}
