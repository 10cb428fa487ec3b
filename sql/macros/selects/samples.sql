{# Small statements with which the runner confirms a guess about a source. `rows` keeps one to its first rows. #}

{# A look costs no more than the job's own scan: it has the same conditions, and so prunes alike. `requests` replaces those of --where. #}
{% macro as_scanned(job, table, requests=none) %}
  {% set job = job.runs if job.log else job %}
  {% set query = probe_sql.as_id(table.columns.query, 'query' in job.key.integer) if 'query' in table.columns %}
  {% set conditions = probe_sql.truth_filters(job, query) if table == job.truth
    else probe_sql.row_filters(probe_sql.as_logged(job), job.sources.index(table) + 1, query, requests) if query else [] %}
  {# Events with no query are looked at by their unit. #}
  {% set columns = dict({'query': table.columns.unit}, **table.columns) if job.credits and table == job.truth else table.columns %}
  {{ return(dict(table, columns=columns, conditions=conditions)) }}
{% endmacro %}

{% macro filtered(table, more=[]) -%}
  {{ table['from'] }}{% for condition in probe_sql.own_rows(table) + table.get('conditions', []) + more %} {{ 'WHERE' if loop.first else 'AND' }} {{ condition }}{% endfor %}
{%- endmacro %}

{% macro first_values(table, columns, rows) %}
SELECT {% for column in columns %}{{ probe_sql.as_id(column) }} AS value_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
FROM {{ probe_sql.filtered(table) }}
LIMIT {{ rows }}
{% endmacro %}

{% macro count_of_filled(table, column) %}
SELECT COUNT(*) AS all_rows, COUNT({{ probe_sql.as_id(column) }}) AS filled
FROM {{ probe_sql.filtered(table) }}
{% endmacro %}

{% macro count_of_arrays(table, json, rows) %}
SELECT COUNT(CASE WHEN r.json_text LIKE '[%' THEN 1 END) AS arrays, COUNT(r.json_text) AS filled
FROM (SELECT {{ probe_sql.spell('untyped_array', json) or probe_sql.json_as_text(json) }} AS json_text FROM {{ probe_sql.filtered(table) }} LIMIT {{ rows }}) AS r
{% endmacro %}

{% macro distinct_values(table, column, rows) %}
SELECT DISTINCT {{ probe_sql.as_id(column) }} AS distinct_value
FROM {{ probe_sql.filtered(table) }}
LIMIT {{ rows }}
{% endmacro %}

{# One of the `keys` that has several values of `column`, if there is one. #}
{% macro varying_key(table, keys, column) %}
SELECT r.key_1
FROM (
  SELECT {% for key in keys %}{{ probe_sql.as_id(key) }} AS key_{{ loop.index }}, {% endfor %}{{ probe_sql.as_id(column) }} AS key_value
  FROM {{ probe_sql.filtered(table) }}
) AS r
WHERE r.key_1 IS NOT NULL
GROUP BY {% for key in keys %}r.key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
HAVING MIN(r.key_value) <> MAX(r.key_value)
LIMIT 1
{% endmacro %}

{# Of the first items that a run shows at the top, how many the truth has. #}
{% macro top_in_truth(table, truth, rows) %}
SELECT COUNT(*) AS shown, COUNT(CASE WHEN r.found > 0 THEN 1 END) AS in_truth
FROM (
  SELECT COUNT(t.of_item) AS found
  FROM (
    SELECT {{ probe_sql.as_id(truth.columns.query) }} AS of_query, {{ probe_sql.as_id(truth.columns.item) }} AS of_item
    FROM {{ probe_sql.filtered(truth) }}
  ) AS t
  RIGHT JOIN (
    SELECT {{ probe_sql.as_id(table.columns.query) }} AS of_query, {{ probe_sql.as_id(table.columns.item) }} AS of_item
    FROM {{ probe_sql.filtered(table, [probe_sql.as_number(table.columns.rank) ~ ' <= 5'] if 'rank' in table.columns else []) }}
    LIMIT {{ rows }}
  ) AS r ON t.of_query = r.of_query AND t.of_item = r.of_item
  GROUP BY r.of_query, r.of_item
) AS r
{% endmacro %}

{# A query that is none of the whole numbers below `count`, unless the queries start at 0 as those do. #}
{% macro query_beyond(table, count) %}
  {% set number = probe_sql.as_number(table.columns.query) %}
SELECT MIN(CASE WHEN {{ probe_sql.outside(number, 0, count - 1) }} THEN {{ probe_sql.as_id(table.columns.query) }} END) AS of_query
FROM {{ probe_sql.filtered(dict(table, conditions=[])) }}
HAVING COUNT(CASE WHEN {{ number }} = 0 THEN 1 END) = 0
{% endmacro %}

{# A query with a row whose grade is empty though one of its `operands` is above 0, if there is one. #}
{% macro lost_operand(table, operands) %}
  {% set are_set = [] %}
  {% for column in operands %}{% do are_set.append(probe_sql.as_grade(column) ~ ' > 0') %}{% endfor %}
SELECT {{ probe_sql.as_id(table.columns.query) }} AS of_query
FROM {{ probe_sql.filtered(table, [probe_sql.as_given(table.columns.grade) ~ ' IS NULL', '(' ~ are_set | join(' OR ') ~ ')']) }}
LIMIT 1
{% endmacro %}

{% macro item_beyond(table, count) %}
SELECT {{ probe_sql.as_id(table.columns.item) }} AS of_item
FROM {{ probe_sql.filtered(table, [probe_sql.as_number(table.columns.item) ~ ' >= ' ~ count]) }}
LIMIT 1
{% endmacro %}

{% macro lists_with_gaps(table, first_rank, rows) %}
SELECT COUNT(*) AS lists
FROM (
  SELECT r.of_query AS of_query
  FROM (
    SELECT {{ probe_sql.as_id(table.columns.query) }} AS of_query, {{ probe_sql.as_name(table.columns.get('run')) }} AS of_run,
      {{ probe_sql.as_number(table.columns.rank) }} AS of_place
    FROM {{ probe_sql.filtered(table) }}
    LIMIT {{ rows }}
  ) AS r
  GROUP BY r.of_query, r.of_run
  HAVING MAX(r.of_place) >= COUNT(*) + {{ first_rank }}
) AS q
{% endmacro %}

{# Of the lists that have each position, or else each item, once: how many a condition cuts into, and how many it leaves nothing of. #}
{% macro lists_cut(table, condition, rows=none) %}
  {% set columns = table.columns %}
SELECT COUNT(CASE WHEN q.low < q.high THEN 1 END) AS cut, COUNT(CASE WHEN q.high = 0 THEN 1 END) AS emptied
FROM (
  SELECT MIN(r.is_kept) AS low, MAX(r.is_kept) AS high
  FROM (
    SELECT {{ probe_sql.as_id(columns.query) }} AS of_query, {{ probe_sql.as_name(columns.get('run')) }} AS of_run,
      {{ probe_sql.as_id(columns.get('rank') or columns.item) }} AS of_place, {{ probe_sql.flag(probe_sql.all_of([condition])) }} AS is_kept
    FROM {{ probe_sql.filtered(table) }}
    {{ 'LIMIT ' ~ rows if rows }}
  ) AS r
  GROUP BY r.of_query, r.of_run
  HAVING COUNT(DISTINCT r.of_place) = COUNT(r.of_place)
) AS q
{% endmacro %}

{# Runs contest a query's places: its positions, or its items. The values of an item's attribute never do. #}
{% macro run_signs(table, place, rows=none) %}
  {% set columns = table.columns %}
SELECT
  COUNT(*) AS queries,
  COUNT(CASE WHEN q.low <> q.high THEN 1 END) AS mixed,
  COUNT(CASE WHEN q.low = q.high AND q.places > 1 THEN 1 END) AS uniform,
  COUNT(CASE WHEN q.contested_places > 0 THEN 1 END) AS contested
FROM (
  SELECT MIN(p.first_run) AS low, MAX(p.last_run) AS high, COUNT(*) AS places, COUNT(CASE WHEN p.first_run <> p.last_run THEN 1 END) AS contested_places
  FROM (
    SELECT r.of_query AS of_query, MIN(r.of_run) AS first_run, MAX(r.of_run) AS last_run
    FROM (
      SELECT {{ probe_sql.as_id(columns.query) }} AS of_query, {{ probe_sql.as_id(columns.run) }} AS of_run,
        {{ probe_sql.as_id(columns[place]) }} AS of_place
      FROM {{ probe_sql.filtered(table) }}
      {{ 'LIMIT ' ~ rows if rows }}
    ) AS r
    GROUP BY r.of_query, r.of_place
  ) AS p
  GROUP BY p.of_query
) AS q
{% endmacro %}
