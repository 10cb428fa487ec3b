{# Average precision: the precision at each hit, over the relevant items, or over min(relevant, k). #}
{% macro map(k=none, divisor='relevant') %}
  {% do probe_sql.check_choice('map: divisor', divisor, ['relevant', 'min']) %}
  {% set precisions = 'SUM(CASE WHEN %s THEN %s END)' | format(probe_sql.is_hit(k), probe_sql.ratio('h.hit_number', 'h.position')) %}
  {% set relevant = probe_sql.relevant_items() %}
  {{ return(probe_sql.define_metric('map', k,
    probe_sql.ratio(precisions, probe_sql.smaller(relevant, probe_sql.cutoff(k)) if divisor == 'min' else relevant),
    parameters={'divisor': (divisor, 'relevant')})) }}
{% endmacro %}
