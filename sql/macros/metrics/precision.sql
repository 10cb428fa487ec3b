{# The share of the top k positions that hold a relevant item.
   Needs: lists, or a cutoff #}
{% macro precision(k=none, divisor='k') %}
  {{ return(probe_sql.define_metric('precision', k,
    probe_sql.ratio(probe_sql.hit_count(k), probe_sql.divisor('precision', divisor, ['k', 'shown'], k)),
    parameters={'divisor': (divisor, 'k')})) }}
{% endmacro %}
