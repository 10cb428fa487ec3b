{# The precision at each hit, averaged over the relevant items. #}
{% macro map(k=none, divisor='relevant') %}
  {% set precisions = 'SUM(CASE WHEN %s THEN %s END)' | format(probe_sql.is_hit(k), probe_sql.ratio('h.hit_number', 'h.position')) %}
  {{ return(probe_sql.define_metric('map', k,
    probe_sql.ratio(precisions, probe_sql.divisor('map', divisor, ['relevant', 'min', 'k'], k)),
    parameters={'divisor': (divisor, 'relevant')})) }}
{% endmacro %}
