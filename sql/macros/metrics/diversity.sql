{# How much two items of the top k differ, on average.
   Needs: lists; --items with category or embedding #}
{% macro diversity(k=none, on='category') %}
  {% do probe_sql.check_choice('diversity: on', on, ['category', 'embedding']) %}
  {% set total = 'SUM(CASE WHEN %s THEN s.%s_%%s END)' | format(probe_sql.within(k, 's.position'), on) %}
  {{ return(probe_sql.define_metric('diversity', k, over='shown', parameters={'on': (on, 'category')},
    numerator=probe_sql.ratio(total | format('distance'), total | format('pairs')),
    denominator=probe_sql.flag(total | format('pairs') ~ ' > 0'))) }}
{% endmacro %}
