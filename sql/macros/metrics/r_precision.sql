{# Precision at R, the number of relevant items. #}
{% macro r_precision() %}
  {% set share %}
    {{ probe_sql.count_of('h.relevant AND h.position <= h.relevant_count') }} / NULLIF(MAX(h.relevant_count), 0)
  {% endset %}
  {{ return(probe_sql.define_metric('r_precision', none, share, needs=['relevant_count'])) }}
{% endmacro %}
