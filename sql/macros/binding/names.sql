{# Finds a table's columns by the names that users and the roles give them. #}

{% macro folded(name) %}{{ return(modules.re.sub(probe_sql.pattern_table().noise, '', name) | lower) }}{% endmacro %}

{# The folded names that fill a role by themselves, in tiers. #}
{% macro usual_names(option, role) %}
  {% set names = probe_sql.name_table() %}
  {{ return(names.get(option ~ '.' ~ role, names.get(role, [[role]]))) }}
{% endmacro %}

{# The column of that name: as spelt, or else ignoring case, spaces, `_` and `-`. #}
{% macro column_named(table, name) %}
  {% if name in (table.columns or []) %}{{ return(name) }}{% endif %}
  {# `-distance` and `a-b` are arithmetic, whatever they look like without their minus. #}
  {% set strange, alike = [], [] %}
  {% for part in name.split('-') if '-' in name and part.strip() and not probe_sql.column_named(table, part) %}{% do strange.append(part) %}{% endfor %}
  {% if '-' in name and not strange %}{{ return(none) }}{% endif %}
  {% for column in table.columns or [] if probe_sql.folded(column) == probe_sql.folded(name) %}{% do alike.append(column) %}{% endfor %}
  {{ return(alike[0] if alike | length == 1 else none) }}
{% endmacro %}

{# {column, field} for `results`, `results[]` or `results.doc_id`, else none. #}
{% macro column_path(text) %}
  {% set found = modules.re.fullmatch('([^.\\[\\]]+)(?:\\[\\])?((?:\\.\\w+)*)', text) %}
  {{ return({'column': found.group(1), 'field': found.group(2)} if found else none) }}
{% endmacro %}

{# Why the table cannot give these columns or expressions, or none if it can. #}
{% macro absence(table, parts, flag, reads) %}
  {% for part in parts if not probe_sql.column_named(table, part) %}
    {% set path = probe_sql.column_path(part) %}
    {# Words alone, with no keyword among them, can only be meant as a column's name. #}
    {% set is_name = modules.re.fullmatch('[^\\W\\d][\\w ]*', part) and not modules.re.findall('(?i)\\b(and|or|not|is|case|like|true)\\b', part) %}
    {% set names = [] if path and probe_sql.column_named(table, path.column) else [part] if is_name else [path.column] if path and '[]' in part else reads(part) | sort %}
    {% for name in names if name | lower not in table.columns | map('lower') %}
      {{ return(flag ~ ': ' ~ table.label ~ ' has no column ' ~ name | truncate(100, true, '…', 0) ~ '. ' ~ probe_sql.suggestion(name, table.columns)) }}
    {% endfor %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro check_present(table, parts, flag, reads) %}
  {% set reason = probe_sql.absence(table, parts, flag, reads) %}
  {% if reason %}{{ probe_sql.refuse(reason) }}{% endif %}
{% endmacro %}

{# What a column's name says that it holds: `label` for `gold_label_2`. #}
{% macro last_word(name) %}
  {% set words = modules.re.findall('[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\\d+', name.partition(':')[0]) | join('_') | lower %}
  {{ return(modules.re.sub('(_(type|name|level|value|flag|class|code|bool|score|\\d+))+$', '', words).rpartition('_')[2]) }}
{% endmacro %}
