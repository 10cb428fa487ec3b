{# The precision at each hit, averaged over the relevant items. #}
{% macro map(k=none, divisor='relevant') %}
  {% set average_precision %}
    SUM(CASE WHEN {{ probe_sql.is_hit(k) }} THEN h.hit_number / h.position END)
      / NULLIF({{ probe_sql.divisor('map', divisor, ['relevant', 'min', 'k'], k) }}, 0)
  {% endset %}
  {{ return(probe_sql.define_metric('map', k, average_precision,
    parameters={'divisor': (divisor, 'relevant')}, needs=['hit_number'] + probe_sql.needs_of_divisor(divisor, k))) }}
{% endmacro %}
