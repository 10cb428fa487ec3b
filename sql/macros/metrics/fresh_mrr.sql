{# MRR, in which the oldest item keeps only `base` of its credit.
   Needs: lists; --items with age or published #}
{% macro fresh_mrr(k=none, base=0.7) %}
  {% do probe_sql.check_range('fresh_mrr: base', base, 0, 1) %}
  {% set credit %}
    MAX(CASE WHEN {{ probe_sql.is_hit(k) }} AND h.hit_number = 1
      THEN ({{ probe_sql.number(base) }} + (1 - {{ probe_sql.number(base) }}) * h.freshness) / h.position
    END)
  {% endset %}
  {{ return(probe_sql.define_metric('fresh_mrr', k, credit, parameters={'base': (base, 0.7)}, needs=['hit_number', 'freshness'])) }}
{% endmacro %}
