{# Discounted gain, over that of the best order of the query's judged items. #}
{% macro ndcg(k=none, gain='linear', discount='log', ideal='judged') %}
  {% do probe_sql.check_choice('ndcg: gain', gain, ['linear', 'exp']) %}
  {% do probe_sql.check_choice('ndcg: discount', discount, ['log', 'clipped']) %}
  {% do probe_sql.check_choice('ndcg: ideal', ideal, ['judged', 'full']) %}
  {% set worth = 1 if ideal == 'full' else probe_sql.exponential_gain('h.grade') if gain == 'exp' else 'h.grade' %}
  {% set found = probe_sql.discounted_gain(worth, 'h.position', k, discount) %}
  {{ return(probe_sql.define_metric('ndcg', k,
    probe_sql.ratio(found,
      probe_sql.full_gain(k, discount) if ideal == 'full' else probe_sql.discounted_gain(worth, 'h.ideal_position', k, discount)),
    parameters={'gain': (gain, 'linear'), 'discount': (discount, 'log'), 'ideal': (ideal, 'judged')},
    ungraded=probe_sql.ratio(found, probe_sql.gain_of_first(k, discount)) if k is integer and k <= 20 and ideal == 'judged' else none,
    max_grade=1000 if gain == 'exp' else none)) }}
{% endmacro %}

{% macro exponential_gain(grade) %}{{ return('POWER(%s, %s) - 1' | format(probe_sql.double(2), grade)) }}{% endmacro %}

{# The base of the logarithm cancels in the ratio. #}
{% macro discounted(worth, position, discount) %}
  {{ return(probe_sql.ratio(worth, probe_sql.ln(
    position ~ ' + 1' if discount == 'log' else 'CASE WHEN %s < 2 THEN 2 ELSE %s END' | format(position, position)))) }}
{% endmacro %}

{% macro discounted_gain(worth, position, k, discount) -%}
  SUM(CASE WHEN h.grade > 0 AND {{ probe_sql.within(k, position) }} THEN {{ probe_sql.discounted(worth, position, discount) }} END)
{%- endmacro %}

{# Where every grade is 0 or 1, the best order needs no sort: its first positions are the relevant ones. #}
{% macro gain_of_first(k, discount) -%}
  {% for position in range(1, k + 1) %}
      {{ '+ ' if not loop.first else '' }}CASE WHEN COUNT(CASE WHEN h.grade > 0 THEN 1 END) >= {{ position }} THEN {{ probe_sql.discounted(1, position, discount) }} ELSE 0 END
  {%- endfor %}
{%- endmacro %}

{# That of a top k with a relevant item at every position. #}
{% macro full_gain(k, discount) -%}
  {%- do probe_sql.check_range('ndcg(ideal=full): the cutoff', k, 1, 1000) -%}
  (SELECT SUM({{ probe_sql.discounted(1, 'p.position', discount) }}) FROM (
  {{ probe_sql.constant_rows(['position'], range(1, k + 1) | batch(1) | list) }}
  ) AS p)
{%- endmacro %}
