{# Expected reciprocal rank, for a reader who is likelier to stop at a higher grade. #}
{% macro err(k=none, max_grade=4) %}
  {% do probe_sql.check_range('err: max_grade', max_grade, 1, 50) %}
  {% set went_on = 'went_on_' ~ (max_grade | string).replace('.', '_') %}
  {{ return(probe_sql.define_metric('err', k, parameters={'max_grade': (max_grade, 4)}, max_grade=max_grade,
    above={went_on: probe_sql.ln('1 - ' ~ probe_sql.stop_chance('t.grade', max_grade))},
    numerator='SUM(CASE WHEN %s THEN %s END)' | format(probe_sql.within(k),
      probe_sql.ratio(probe_sql.stop_chance('h.grade', max_grade) ~ ' * ' ~ probe_sql.exp('h.' ~ went_on), 'h.position')))) }}
{% endmacro %}

{% macro stop_chance(grade, max_grade) -%}
  CASE WHEN {{ grade }} > 0 THEN {{ probe_sql.ratio(probe_sql.exponential_gain(grade), probe_sql.number(2 ** max_grade)) }} ELSE 0 END
{%- endmacro %}
