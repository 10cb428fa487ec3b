{% macro item_popularity(job) %}
  {% set columns = job.popularity.columns %}
  {% set counted = 'popularity' in columns %}
  {% set bad_count = probe_sql.outside('r.in_count', 0, probe_sql.largest()) %}
-- Counts are added up by item; with no count, each row is one interaction.
item_popularity AS (
  SELECT
    r.in_item AS item_id,
    {{ probe_sql.double('SUM(CASE WHEN %s THEN 0 ELSE r.in_count END)' | format(bad_count) if counted else 'COUNT(*)') }} AS popularity,
    MIN(CASE
      WHEN r.in_item IS NULL THEN 'a row has no item (-c item=).'
      {% if counted %}
      WHEN {{ bad_count }}
        THEN {{ probe_sql.message('item {} has popularity "{}", which is not a count (-c popularity=).', ['r.in_item', 'r.written_count']) }}
      {% endif %}
    END) AS problem,
  FROM (
    SELECT
      {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
      {% if counted %}
      {{ probe_sql.as_number(columns.popularity) }} AS in_count,
      {{ probe_sql.as_written(columns.popularity) }} AS written_count,
      {% endif %}
    FROM {{ job.popularity['from'] }}
  ) AS r
  GROUP BY r.in_item
),
popularity_checks AS (
  SELECT
    COUNT(*) AS items,
    SUM(p.popularity) AS all_popularity,
    MIN(p.item_id) AS example_item,
    {{ probe_sql.literal(job.popularity.label ~ ': ') }} || COALESCE(MIN(p.problem), CASE WHEN COUNT(*) = 0 THEN 'no rows.' END) AS problem,
  FROM item_popularity AS p
),
{% endmacro %}

{# --by popularity. Each bucket is twice as wide as the last, so none depends on the data or on a run. #}
{% macro bucket_number(count) %}
  {{ return(probe_sql.bigint('CASE WHEN %s >= 1 THEN FLOOR(%s + 1e-12) + 1 ELSE 0 END' | format(
    count, probe_sql.ratio(probe_sql.ln(count), probe_sql.ln(2))))) }}
{% endmacro %}

{% macro bucket_name(number) %}
  {% set edge = probe_sql.bigint('ROUND(POWER(%s, %s - %%d))' | format(probe_sql.double(2), number)) %}
  {{ return("CASE WHEN %s < 2 THEN %s ELSE %s || ' to ' || %s END" | format(
    number, probe_sql.text(number), probe_sql.text(edge | format(1)), probe_sql.text(edge | format(0) ~ ' - 1'))) }}
{% endmacro %}

{% macro bucket_join(job, table) %}
  {{ return('LEFT JOIN %s AS b ON b.item_id = %s.item_id' | format('degrees' if job.bucket_by == 'degree' else 'item_popularity', table) if job.bucket_by else '') }}
{% endmacro %}
