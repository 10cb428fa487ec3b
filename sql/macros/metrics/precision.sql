{# The share of the top k positions that hold a relevant item.
   Needs: lists, or a cutoff #}
{% macro precision(k=none, divisor='k') %}
  {% set share %}
    {{ probe_sql.hit_count(k) }} / NULLIF({{ probe_sql.divisor('precision', divisor, ['k', 'shown'], k) }}, 0)
  {% endset %}
  {{ return(probe_sql.define_metric('precision', k, share,
    parameters={'divisor': (divisor, 'k')}, needs=probe_sql.needs_of_divisor(divisor, k))) }}
{% endmacro %}
