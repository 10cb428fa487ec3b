{# Discounted gain, over that of the best order of the query's judged items. #}
{% macro ndcg(k=none, gain='linear') %}
  {% do probe_sql.check_choice('ndcg: gain', gain, ['linear', 'exp']) %}
  {% set worth = 'POWER(%s, h.grade) - 1' | format(probe_sql.double(2)) if gain == 'exp' else 'h.grade' %}
  {{ return(probe_sql.define_metric('ndcg', k,
    probe_sql.ratio(probe_sql.discounted_gain(worth, 'h.position', k), probe_sql.discounted_gain(worth, 'h.ideal_position', k)),
    parameters={'gain': (gain, 'linear')}, max_grade=1000 if gain == 'exp' else none)) }}
{% endmacro %}

{# The base of the logarithm cancels in the ratio. #}
{% macro discounted_gain(worth, position, k) -%}
  SUM(CASE WHEN h.grade > 0 AND {{ probe_sql.within(k, position) }} THEN {{ probe_sql.ratio(worth, probe_sql.ln(position ~ ' + 1')) }} END)
{%- endmacro %}
