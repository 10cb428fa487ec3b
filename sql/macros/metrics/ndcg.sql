{# Discounted gain, over that of the best order of the query's judged items. #}
{% macro ndcg(k=none, gain='linear', discount='log', ideal='judged') %}
  {% set terms = probe_sql.gain_terms('ndcg', gain, discount) %}
  {% do probe_sql.check_choice('ndcg: ideal', ideal, ['judged', 'full']) %}
  {% set worth = 1 if ideal == 'full' else terms.worth %}
  {% set found = probe_sql.discounted_gain(worth, 'h.position', k, discount) %}
  {% set share %}
    {{ found }}
      / NULLIF({{ probe_sql.full_gain(k, discount) if ideal == 'full' else probe_sql.discounted_gain(worth, 'h.ideal_position', k, discount) }}, 0)
  {% endset %}
  {% set share_without_sorting %}
    {%- if ideal == 'judged' and k is integer and k <= 20 %}
    {{ found }} / NULLIF({{ probe_sql.gain_of_first(k, discount) }}, 0)
    {% endif -%}
  {% endset %}
  {{ return(probe_sql.define_metric('ndcg', k, share, ungraded=share_without_sorting,
    parameters=dict(terms.parameters, ideal=(ideal, 'judged')),
    needs=['ideal_position'] if ideal == 'judged' else [], max_grade=1000 if gain == 'exp' else none)) }}
{% endmacro %}

{# Where every grade is 0 or 1, the best order needs no sort: its first positions are the relevant ones. #}
{% macro gain_of_first(k, discount) -%}
  {% for position in range(1, k + 1) %}
      {{ '+ ' if not loop.first }}CASE WHEN COUNT(CASE WHEN h.grade > 0 THEN 1 END) >= {{ position }} THEN 1 / {{ probe_sql.discount_at(position, discount) }} ELSE 0 END
  {%- endfor %}
{%- endmacro %}

{# That of a top k with a relevant item at every position. #}
{% macro full_gain(k, discount) -%}
  {%- do probe_sql.check_range('ndcg(ideal=full): the cutoff', k, 1, 1000) -%}
  (SELECT SUM(1 / {{ probe_sql.discount_at('p.position', discount) }}) FROM ({{ probe_sql.numbers('position', 1, k).split() | join(' ') }}) AS p)
{%- endmacro %}
