{#
  Paths that an engine cannot follow by itself: `column.field` into an object in JSON, and `column.name` into an array of keys
  and values. Returns `sql` with the engine's SQL for each, and adds to `paths` how each was written. `array` holds the items.
  Where the engine has such paths into its JSON type they keep their meaning, which is JSON, unless text `is_wanted`.
#}
{% macro with_paths(sql, table, array, paths, is_wanted=false) %}
  {% set pieces, in_subquery, own_name = [], [false], modules.re.findall('\\w+', table.sql | lower)[-1:] %}
  {% for token in probe_sql.sql_tokens(sql) %}
    {# In a subquery, and before a bracket, the first word may be a table or a schema. #}
    {% do in_subquery.append(in_subquery[-1]) if token == '(' else in_subquery.pop() if token == ')' and in_subquery[1:] %}
    {% do in_subquery.append(in_subquery.pop() or token | lower in ('select', 'with')) %}
    {% set is_own = not in_subquery[-1] and loop.previtem | default('') != '.' and loop.nextitem | default('') != '(' %}
    {% set path = is_own and modules.re.fullmatch('([^\\W\\d]\\w*)((?:\\.\\w+)+)', token) %}
    {% set name = path and path.group(1) | lower not in own_name and probe_sql.column_named(table, path.group(1)) %}
    {% set followed = name and name != array and probe_sql.followed_path(name, table.columns[name], path.group(2), is_wanted) %}
    {% do paths.update({followed: token}) if followed %}
    {% do pieces.append(followed or token) %}
  {% endfor %}
  {{ return(pieces | join) }}
{% endmacro %}

{% macro followed_path(name, type, field, is_wanted) %}
  {% set column, kind, keyed = probe_sql.quoted(name), probe_sql.kind_of(type), probe_sql.keyed_path(type, field.split('.')[1:]) %}
  {% if keyed and probe_sql.spelling('value_of_key') %}
    {{ return('(' ~ ([probe_sql.spell('value_of_key', column, keyed.key)] + keyed.names) | join('.') ~ ')') }}
  {% endif %}
  {% set is_text = modules.re.match('(?i)(nullable\\(|lowcardinality\\()*(n?(var)?char|text|string)', type) and kind == 'text' %}
  {% if is_text or kind == 'json' and (not probe_sql.spelling('json_has_fields') or is_wanted) %}
    {% set value = probe_sql.spelling('json_field').format(probe_sql.spell('json_object', column) if is_text else column, field, probe_sql.field_of(", 'FIELD'", field)) %}
    {{ return('(' ~ (probe_sql.text(value) if is_wanted else value) ~ ')') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}

{# The same for a source that is bound, and has these paths. #}
{% macro with_paths_of(sql, table) %}
  {% set pieces = [] %}
  {% for token in probe_sql.sql_tokens(sql) %}
    {% do pieces.append(table.get('paths', {}).items() | selectattr(1, 'eq', token) | map('first') | first | default(token)) %}
  {% endfor %}
  {{ return(pieces | join) }}
{% endmacro %}

{# The other way round, to tell which columns an expression reads. #}
{% macro with_paths_as_written(sql, table) %}
  {% set found = {'sql': sql} %}
  {% for followed, written in table.get('paths', {}).items() %}{% do found.update(sql=found.sql.replace(followed, written)) %}{% endfor %}
  {{ return(found.sql) }}
{% endmacro %}
