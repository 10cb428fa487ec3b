{#
  One row per request, with an array of items or of objects, becomes one row per item.

  A column that reaches into the array is written `results[]` or `results[].doc_id`, or for JSON
  text `json(results)[].doc_id`. The result is the table with a new FROM and plain columns. Where
  rankings have no rank or score, the place in the array is the rank.
#}
{% macro unnest(table, option, first_rank=1) %}
  {% set paths = {} %}
  {% for role, column in table.columns.items() if probe_sql.array_path(column.get('sql', '')) %}
    {% do paths.update({role: probe_sql.array_path(column.sql)}) %}
  {% endfor %}
  {% if not paths %}{{ return(table) }}{% endif %}
  {% set arrays = paths.values() | map('first') | unique | list %}
  {% if arrays | length > 1 or 'item' not in paths or option not in ('rankings', 'relevance', 'clicks') %}
    {{ probe_sql.refuse(table.label ~ ': only the array of items of rankings or truth can be reached into, not ' ~ arrays | join(' and ') ~ '.') }}
  {% endif %}

  {% set is_text = arrays[0].startswith('json(') %}
  {% set given = arrays[0][5:-1] if is_text else arrays[0] %}
  {% set given = probe_sql.identifier(given) if probe_sql.is_word(given) else given %}
  {% set converted = probe_sql.spell('objects_as_json', given) if not is_text and paths.item[1] else '' %}
  {% set is_json = is_text or converted %}
  {% set columns = dict(table.columns) %}
  {% for role, (array, field) in paths.items() %}
    {% do columns.update({role: dict(columns[role], simple=false,
      sql=(is_json and probe_sql.spell('json_element', field)) or probe_sql.spell('element', field))}) %}
  {% endfor %}
  {% set place = probe_sql.spell('place') %}
  {% if option == 'rankings' and 'rank' not in columns and 'score' not in columns %}
    {% do columns.update({'rank': {'sql': place ~ (' - 1' if first_rank == 0 else ''), 'type': 'integer'} }) %}
  {% endif %}
  {% if is_text %}
    {% do columns.update({'unread': {'type': 'text', 'sql': "CASE WHEN %s IS NULL AND REPLACE(%s, ' ', '') NOT IN ('', '[]', 'null') OR %s LIKE '{%%}' THEN SUBSTR(%s, 1, 60) END"
      | format(place, probe_sql.text(given), columns.item.sql, probe_sql.text(given))} }) %}
  {% endif %}
  {{ return(dict(table, columns=columns, has_empty_lists=true,
    element=(is_json and probe_sql.spell('json_element', '.FIELD')) or probe_sql.spell('element', '.FIELD'),
    **{'from': probe_sql.spell('unnested', table['from'], probe_sql.spell('json_array', converted or given) if is_json else given)})) }}
{% endmacro %}

{# (array, field) for `array[]` or `array[].field`, else none. #}
{% macro array_path(sql) %}
  {% set array, brackets, field = sql.rpartition('[]') %}
  {{ return((array, field) if array and (not field or (field[0] == '.' and field.replace('.', '_').isidentifier())) else none) }}
{% endmacro %}

{% macro unread_message(value) %}
  {{ return(probe_sql.message('has "{}" where an array of items should be. For objects, name the id, as in -c item=results.id; for one row per item, map -c rank=', [value])) }}
{% endmacro %}
