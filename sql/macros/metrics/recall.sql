{# The share of the relevant items that are in the top k. #}
{% macro recall(k=none, divisor='relevant') %}
  {% set share %}
    {{ probe_sql.hit_count(k) }} / NULLIF({{ probe_sql.divisor('recall', divisor, ['relevant', 'min'], k) }}, 0)
  {% endset %}
  {{ return(probe_sql.define_metric('recall', k, share,
    parameters={'divisor': (divisor, 'relevant')}, needs=probe_sql.needs_of_divisor(divisor, k))) }}
{% endmacro %}
