{# Items that --where or --drop-items removes. Their rows stay, emptied, so that a list which loses every item still counts. #}

{# The columns of a reading step that say which they are. #}
{% macro removal_flags(job, source_no) %}
  {% set conditions = job.conditions.sources[source_no - 1] %}
  {{ return({
    'is_removed': 'CASE WHEN ' ~ probe_sql.all_of(conditions.of_items) ~ ' THEN 0 ELSE 1 END' if job.conditions.removes_items,
    'is_dropped': probe_sql.flag(probe_sql.all_of([conditions.dropped])) if conditions.dropped,
  }) }}
{% endmacro %}

{# Before the checks, so that a filter can remove a row which they would refuse. #}
{% macro remove_items(job) %}
  {% set is_list, drops = job.shape == 'rankings', job.options.drop_items %}
  {% set name = 'ranking_rows' if is_list else probe_sql.rank_source(job) %}
  {% set columns = probe_sql.supersede(job, name, 'flagged_rows', probe_sql.spelling('inlined')) %}
  {% set of_item = ['position', 'score', 'written_rank', 'written_score', 'written_grade'] + probe_sql.those({'item_id': is_list}) %}
  {% set emptied = columns | select('in', of_item) | list %}
  {% set kept = columns | reject('in', emptied) | list %}
  {% set stays = 'r.is_removed = 0' ~ (' AND r.is_dropped = 0' if drops else '') %}
  {% set has_logged_item = is_list and (drops or not job.truth or probe_sql.doubts_empty_lists(job)) %}
  {% call probe_sql.step(job, name, 'The same, with the items that a filter removes left empty.',
    columns + probe_sql.those({'logged_item': has_logged_item}), probe_sql.scan_as(job.sources)) %}
  SELECT
    {% for column in emptied %}
    CASE WHEN {{ stays }} THEN r.{{ column }} END AS {{ column }},
    {% endfor %}
    {% if has_logged_item %}
    r.item_id AS logged_item,
    {% endif %}
    {{ probe_sql.pick('r', kept) }}
  FROM flagged_rows AS r
    {% if is_list %}
  WHERE r.query_id IS NOT NULL OR {{ stays }}
    {% endif %}
  {% endcall %}
{% endmacro %}

{# A click on an item that --where removed was missed; one on a dropped item never happened. Judgments are no list's, and stay. #}
{% macro drop_clicks(job) %}
  {% do probe_sql.supersede(job, 'truth', 'all_clicks') %}
  {% call probe_sql.step(job, 'truth', 'Without the clicks on dropped items, unless the list has that item elsewhere too.') %}
  SELECT {{ probe_sql.pick('t', job.key.truth + ['item_id', 'grade']) }}
  FROM all_clicks AS t
  LEFT JOIN (
    SELECT r.query_id AS query_id, r.logged_item AS item_id
    FROM ranking_rows AS r
    GROUP BY r.query_id, r.logged_item
    HAVING MIN(r.is_dropped) > 0
  ) AS d ON {{ probe_sql.same('d', 't', ['query_id', 'item_id']) }}
  WHERE d.query_id IS NULL
  {% endcall %}
{% endmacro %}
