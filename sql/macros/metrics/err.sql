{# Expected reciprocal rank, for a reader who is likelier to stop at a higher grade. #}
{% macro err(k=none, max_grade=4) %}
  {% do probe_sql.check_range('err: max_grade', max_grade, 1, 50) %}
  {% set log_of_going_on = probe_sql.ln('1 - ' ~ probe_sql.stop_chance('t.grade', max_grade)) %}
  {% set expected %}
    SUM(CASE WHEN {{ probe_sql.within(k) }}
      THEN {{ probe_sql.exp('h.log_of_reaching') }}
        * {{ probe_sql.stop_chance('h.grade', max_grade) }} / h.position
    END)
  {% endset %}
  {{ return(probe_sql.define_metric('err', k, expected,
    parameters={'max_grade': (max_grade, 4)}, max_grade=max_grade, above={'log_of_reaching': log_of_going_on}, needs=[])) }}
{% endmacro %}

{% macro stop_chance(grade, max_grade) -%}
  CASE WHEN {{ grade }} > 0 THEN (POWER(2, {{ grade }}) - 1) / {{ probe_sql.number(2 ** max_grade) }} ELSE 0 END
{%- endmacro %}
