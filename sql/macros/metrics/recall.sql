{# The share of the relevant items that are in the top k. #}
{% macro recall(k=none, divisor='relevant') %}
  {{ return(probe_sql.define_metric('recall', k,
    probe_sql.ratio(probe_sql.hit_count(k), probe_sql.divisor('recall', divisor, ['relevant', 'min'], k)),
    parameters={'divisor': (divisor, 'relevant')})) }}
{% endmacro %}
