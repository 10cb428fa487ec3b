{# The mean position of the first hit, among the queries that have one. #}
{% macro effort(k=none) %}
  {{ return(probe_sql.define_metric('effort', k, lower_is_better=true, bounded=false,
    numerator='MIN(CASE WHEN ' ~ probe_sql.is_hit(k) ~ ' THEN h.position END)',
    denominator='MAX(CASE WHEN ' ~ probe_sql.is_hit(k) ~ ' THEN 1 END)')) }}
{% endmacro %}
