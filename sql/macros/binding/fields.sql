{# What a column's type says of the fields in it. #}

{# Of a struct, or an array of them: each field's type, by its name. Empty where the type does not list them all. #}
{% macro fields_of(type) %}
  {% set inside = modules.re.fullmatch('(?is)(?:array[<(]|nullable\\()*(?:struct|row|tuple)[<(](.*)', type) if '...' not in type %}
  {% set entries, open, fields = [[]], ['('], {} %}
  {% for piece in (modules.re.findall('"[^"]*"|`[^`]*`|\'[^\']*\'|[<(>),]|[^<(>),"`\']+', inside.group(1)) if inside else []) if open %}
    {% do open.append(piece) if piece in ('<', '(') else open.pop() if piece in ('>', ')') %}
    {% do entries.append([]) if piece == ',' and not open[1:] else entries[-1].append(piece) if open %}
  {% endfor %}
  {% for entry in entries %}
    {% set named = modules.re.fullmatch('(?s)\\s*("[^"]*"|`[^`]*`|[^\\s:]+)[\\s:]+(.+)', entry | join) %}
    {% do fields.update({named.group(1).strip('"`'): named.group(2).strip()}) if named %}
  {% endfor %}
  {{ return(fields) }}
{% endmacro %}

{% macro type_of_field(type, name) %}
  {% for field, its_type in probe_sql.fields_of(type).items() if field | lower == name | lower %}{{ return(its_type) }}{% endfor %}
  {{ return(none) }}
{% endmacro %}

{# For a path into an array of keys and values: the key, and the names inside its value, with or without `value` before them. Else none. #}
{% macro keyed_path(type, names) %}
  {% set value = probe_sql.kind_of(type) == 'array' and probe_sql.type_of_field(type, 'key') and probe_sql.type_of_field(type, 'value') %}
  {% if not value or probe_sql.type_of_field(type, names[0]) %}{{ return(none) }}{% endif %}
  {% set spells_value = names[1:2] | join | lower == 'value' and not probe_sql.type_of_field(value, 'value') %}
  {{ return({'key': names[0], 'names': names[2 if spells_value else 1:], 'type': value}) }}
{% endmacro %}

{# Where `column.field.field` leads: its `type`, as far as that is known, or why it is `missing`. #}
{% macro end_of_path(table, path) %}
  {% set names = modules.re.sub('["`]', '', path).split('.') %}
  {% set column = probe_sql.column_named(table, names[0]) %}
  {% if not column %}{{ return({'type': none, 'missing': none}) }}{% endif %}
  {% set keyed = names[1:] and probe_sql.keyed_path(table.columns[column], names[1:]) %}
  {% set at = {'type': keyed.type if keyed else table.columns[column], 'path': names[:2 if keyed else 1]} %}
  {% for name in (keyed.names if keyed else names[1:]) %}
    {% set fields = probe_sql.fields_of(at.type) %}
    {# ClickHouse has fields that no type names. #}
    {% if not fields or modules.re.fullmatch('(size)?\\d+', name) %}{{ return({'type': 'unknown', 'missing': none}) }}{% endif %}
    {% if not probe_sql.type_of_field(at.type, name) %}
      {{ return({'type': none, 'missing': at.path | join('.') ~ ' has no field ' ~ name ~ '. ' ~ probe_sql.suggestion(name, fields)}) }}
    {% endif %}
    {% do at.update(type=probe_sql.type_of_field(at.type, name), path=at.path + [name]) %}
  {% endfor %}
  {{ return({'type': at.type, 'missing': none}) }}
{% endmacro %}

{# In a subquery, and before a bracket, a path may be something else. #}
{% macro check_fields(table, sql, flag) %}
  {% set tokens = probe_sql.sql_tokens(sql.replace('[]', '')) if '.' in sql and sql not in table.columns else [] %}
  {% set own_name = modules.re.findall('\\w+', table.sql | lower)[-1:] %}
  {% for token in (tokens if 'select' not in tokens | map('lower') else []) %}
    {% set is_path = modules.re.fullmatch('(\\w+|"[^".]*"|`[^`.]*`)(\\.\\w+)+', token) and token.partition('.')[0] | lower not in own_name %}
    {% set missing = is_path and loop.previtem | default('') != '.' and loop.nextitem | default('') != '(' and probe_sql.end_of_path(table, token).missing %}
    {% if missing %}{{ probe_sql.refuse(flag ~ ': in ' ~ table.label ~ ', ' ~ missing) }}{% endif %}
  {% endfor %}
{% endmacro %}
