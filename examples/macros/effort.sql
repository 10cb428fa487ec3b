{# The mean position of the first hit, among the queries that have one. #}
{% macro effort(k=none) %}
  {% set first_hit %} MIN(CASE WHEN {{ probe_sql.is_hit(k) }} THEN h.position END) {% endset %}
  {% set has_hit %} MAX(CASE WHEN {{ probe_sql.is_hit(k) }} THEN 1 END) {% endset %}
  {{ return(probe_sql.define_metric('effort', k, numerator=first_hit, denominator=has_hit,
    needs=[], lower_is_better=true, bounded=false)) }}
{% endmacro %}
