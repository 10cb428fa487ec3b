{# How much two items of the top k differ, on average.
   Needs: lists; --items with category or embedding #}
{% macro diversity(k=none, on='category') %}
  {% do probe_sql.check_choice('diversity: on', on, ['category', 'embedding']) %}
  {% set pairs %}SUM(CASE WHEN {{ probe_sql.within(k, 's.position') }} THEN s.{{ on }}_pairs END){% endset %}
  {% set mean_distance %}
    SUM(CASE WHEN {{ probe_sql.within(k, 's.position') }} THEN s.{{ on }}_distance END) / NULLIF({{ pairs }}, 0)
  {% endset %}
  {{ return(probe_sql.define_metric('diversity', k, mean_distance, denominator=probe_sql.flag(pairs ~ ' > 0'),
    over='shown', parameters={'on': (on, 'category')}, needs=[on ~ '_pairs'])) }}
{% endmacro %}
