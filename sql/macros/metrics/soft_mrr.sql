{# The best credit over its position, where a relative or a near neighbour of a relevant item earns part.
   Needs: lists; --items with parent or embedding #}
{% macro soft_mrr(k=none, decay=0.5, threshold=0.8) %}
  {% set best %}
    MAX(CASE WHEN {{ probe_sql.within(k, 's.position') }} THEN {{ probe_sql.soft_credit('soft_mrr', decay, threshold) }} / s.position END)
  {% endset %}
  {{ return(probe_sql.define_metric('soft_mrr', k, best,
    over='shown', parameters={'decay': (decay, 0.5), 'threshold': (threshold, 0.8)}, needs=['nearness'])) }}
{% endmacro %}
