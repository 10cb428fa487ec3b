{#
  If the item is in an array, rewrites the binding's roles in it as `array[]` or `array[].field`, and returns
  the array's column. `type_of` is a function from an expression to its type. `holds_scalars`, where rows can be
  looked at, is one that tells whether JSON is something other than arrays, or returns none: the type does not say.
#}
{% macro reach_into_arrays(found, type_of, holds_scalars=none) %}
  {% set table, roles, option = found.table, found.roles, found.option %}
  {% if roles.get('item', []) | length != 1 or option not in ('rankings', 'relevance', 'clicks') %}{{ return(none) }}{% endif %}
  {% set formula = probe_sql.array_in_formula(table, roles.item[0]) %}
  {% set item = formula.name ~ '[]' ~ formula.field if formula else roles.item[0] %}
  {% set path = none if item in table.columns else probe_sql.column_path(item) %}
  {% set name = item if item in table.columns else path and probe_sql.column_named(table, path.column) %}
  {% set is_column = name and not (path and modules.re.fullmatch('(?is)(struct|row|tuple|record).*(?<!\\])', table.columns[name])) %}
  {% if not is_column and '.' in item and probe_sql.with_paths(item, table, none, {}) != item %}{{ return(none) }}{% endif %}
  {% set sql, type, path = (probe_sql.quoted(name), table.columns[name], path) if is_column else ('(' ~ item ~ ')', type_of(item), none) %}

  {% set kind, is_plural = probe_sql.kind_of(type), probe_sql.is_plural(item) %}
  {% set is_unordered = option == 'rankings' and 'rank' not in roles and 'score' not in roles %}
  {% set is_json_text = kind == 'text' and (path or is_plural or (is_unordered and 'item' not in found.guessed)) %}
  {% if kind not in ('array', 'json') and not is_json_text %}{{ return(none) }}{% endif %}
  {% if kind == 'json' and not (is_plural or path and '[]' in item) %}
    {% set is_single = holds_scalars(sql) if holds_scalars else none %}
    {# If this is wrong, a check says so: of an id that is an array, or of an array that is none. #}
    {% set seems_single = not path and (not is_unordered if option == 'rankings' else not is_column or 'item' in found.guessed) %}
    {% if (seems_single if is_single is none else is_single) %}{{ return(none) }}{% endif %}
  {% endif %}

  {% set elements = probe_sql.elements_of(sql, kind) %}
  {% set field = path and path.field or probe_sql.field_of_role(option, 'item', type) %}
  {% if not field and modules.re.findall('(?i)struct|row|tuple', type) %}
    {{ probe_sql.refuse(table.label ~ ': ' ~ item ~ ' holds objects. Name the id, as in -c item=' ~ item ~ '.id.') }}
  {% endif %}
  {% do roles.update(item=[elements ~ field]) if not formula %}
  {% for role in ['rank', 'score', 'grade'] %}
    {% set other = probe_sql.column_path(roles.get(role, []) | join) %}
    {% if other and other.field and probe_sql.column_named(table, other.column) == name %}
      {% do roles.update({role: [elements ~ other.field]}) %}
    {% elif role in found.guessed and option == 'rankings' %}
      {# A click column beside an array does not say which of its items was clicked. #}
      {% do roles.pop(role) %}
    {% endif %}
  {% endfor %}
  {% set grade = field and found.guesses_grade and probe_sql.field_of_role(option, 'grade', type) %}
  {% do roles.setdefault('grade', [elements ~ grade]) if grade %}
  {{ return(name) }}
{% endmacro %}

{% macro elements_of(sql, kind) %}
  {{ return((sql if kind == 'array' or kind == 'json' and probe_sql.spelling('json_is_array') else 'json(' ~ sql ~ ')') ~ '[]') }}
{% endmacro %}

{# For an item that is worked out from an array's objects, as `LOWER(results[].id)` is: the array, and the first field that it reads. #}
{% macro array_in_formula(table, sql) %}
  {% set is_formula = '[].' in sql and not modules.re.fullmatch('[^.\\[\\]]+\\[\\][.\\w]+', sql) %}
  {% for column, field in modules.re.findall('(?<![\\w.])(\\w+)\\[\\]((?:\\.\\w+)+)', sql) if is_formula and probe_sql.column_named(table, column) %}
    {% set name = probe_sql.column_named(table, column) %}
    {{ return({'name': name, 'field': field, 'elements': probe_sql.elements_of(probe_sql.quoted(name), probe_sql.kind_of(table.columns[name]))}) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{% macro is_plural(name) %}{{ return(probe_sql.folded(name) in ('items', 'itemids')) }}{% endmacro %}

{# The field of an array's objects that fills a role by itself, as `.name`. #}
{% macro field_of_role(option, role, type) %}
  {% for names in probe_sql.usual_names(option, role) %}
    {% for word in probe_sql.fields_of(type) or modules.re.findall('\\w+', type) if word.isidentifier() and probe_sql.folded(word) in names %}{{ return('.' ~ word) }}{% endfor %}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{# In an expression, `array.field` is that field of the row's own element. #}
{% macro with_elements(sql, array, element) %}
  {% set reference = '(?is)(\'[^\']*\'|(?<![\\w.])' ~ modules.re.escape(array) ~ '(?:\\[\\])?((?:\\.\\w+)+)|.)' %}
  {% set pieces = [] %}
  {% for text, field in modules.re.findall(reference, sql) %}
    {% do pieces.append('(' ~ probe_sql.field_of(element, field) ~ ')' if field else text) %}
  {% endfor %}
  {{ return(pieces | join) }}
{% endmacro %}
