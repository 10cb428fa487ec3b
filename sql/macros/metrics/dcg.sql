{# Discounted cumulative gain: the sum of the grades in the top k, each worth less the lower it is. #}
{% macro dcg(k=none, gain='linear', discount='log') %}
  {% set terms = probe_sql.gain_terms('dcg', gain, discount) %}
  {# The limit keeps within a double the squares that an interval needs. #}
  {{ return(probe_sql.define_metric('dcg', k, probe_sql.discounted_gain(terms.worth, 'h.position', k, discount),
    parameters=terms.parameters, needs=[], max_grade=100 if gain == 'exp' else none, bounded=false)) }}
{% endmacro %}

{# What `gain` and `discount` come to, here and in ndcg. #}
{% macro gain_terms(metric, gain, discount) %}
  {% do probe_sql.check_choice(metric ~ ': gain', gain, ['linear', 'exp']) %}
  {% do probe_sql.check_choice(metric ~ ': discount', discount, ['log', 'clipped']) %}
  {{ return({
    'worth': '(POWER(2, h.grade) - 1)' if gain == 'exp' else 'h.grade',
    'parameters': {'gain': (gain, 'linear'), 'discount': (discount, 'log')},
  }) }}
{% endmacro %}

{% macro discount_at(position, discount) -%}
  {% if discount == 'log' %}{{ probe_sql.log2(position + 1 if position is integer else position ~ ' + 1') }}
  {%- else %}CASE WHEN {{ position }} < 2 THEN 1 ELSE {{ probe_sql.log2(position) }} END
  {%- endif %}
{%- endmacro %}

{% macro discounted_gain(worth, position, k, discount) -%}
  SUM(CASE WHEN h.grade > 0 AND {{ probe_sql.within(k, position) }} THEN {{ worth }} / {{ probe_sql.discount_at(position, discount) }} END)
{%- endmacro %}
