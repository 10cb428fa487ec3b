{# The share of queries with a relevant item in the top k. #}
{% macro hit_rate(k=none) %}
  {% set has_hit %}
    MAX(CASE WHEN {{ probe_sql.is_hit(k) }} THEN 1 ELSE 0 END)
  {% endset %}
  {# These add up to 1 − Π(1 − w). #}
  {% set estimate %}
    SUM(CASE WHEN {{ probe_sql.is_hit(k) }} THEN {{ probe_sql.first_chance() }} END)
  {% endset %}
  {{ return(probe_sql.define_metric('hit_rate', k, has_hit, needs=[], reweighted=estimate)) }}
{% endmacro %}
