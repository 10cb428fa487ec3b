{# MRR, in which the oldest item keeps only `base` of its credit.
   Needs: lists; --items with age or published #}
{% macro fresh_mrr(k=none, base=0.7) %}
  {% do probe_sql.check_range('fresh_mrr: base', base, 0, 1) %}
  {% set credit = '%s + (1 - %s) * h.freshness' | format(probe_sql.number(base), probe_sql.number(base)) %}
  {{ return(probe_sql.define_metric('fresh_mrr', k, parameters={'base': (base, 0.7)},
    numerator='MAX(CASE WHEN %s AND h.hit_number = 1 THEN %s END)' | format(probe_sql.is_hit(k), probe_sql.ratio(credit, 'h.position')))) }}
{% endmacro %}
