{# From a binding to the bound source of plan/binding.sql. Expressions are left with no type, for the caller to find. #}
{% macro seen_source(found, slices, where, dropped, first_rank) %}
  {% set table = found.table %}
  {% set kinds, columns, pieces, of_items = {}, {}, [], [] %}
  {% set item_names = (probe_sql.usual_names(found.option, 'rank') + probe_sql.usual_names(found.option, 'score')
    + probe_sql.usual_names(found.option, 'grade')) | sum(start=[]) %}
  {% for name, type in table.columns.items() %}
    {# A condition that suits a column suits any other of its kind. #}
    {% do kinds.update({name | lower: probe_sql.kind_of(type) | replace('integer', 'number')}) %}
    {% do of_items.append(name) if probe_sql.folded(name) in item_names %}
  {% endfor %}
  {% for role, parts in found.roles.items() %}
    {% set some = [] %}
    {% for part in parts %}
      {% do probe_sql.check_fields(table, part, '-c ' ~ role) %}
      {% do some.append(probe_sql.seen_column(table, part)) %}
    {% endfor %}
    {% do columns.update({role: {'parts': some, 'type': 'text'} if some[1:] else some[0]}) %}
  {% endfor %}
  {% for slice in slices if slice is string %}{% do probe_sql.check_fields(table, slice, '--by') %}{% endfor %}
  {% for slice in slices %}{% do pieces.append(slice if slice is mapping else probe_sql.seen_column(table, slice)) %}{% endfor %}
  {% set formula = found.array and probe_sql.array_in_formula(table, columns.item.sql) %}
  {% set item = columns.get('item') %}
  {% do columns.update(item={'sql': formula.elements ~ formula.field}) if formula %}
  {% set source = probe_sql.unnest({
    'from': table.sql, 'name': table.name, 'label': table.label, 'seen': table.columns | list,
    'kinds': kinds, 'item_columns': of_items, 'slices': pieces, 'columns': columns,
    'may_repeat_query': 'query' in found.guessed and found.tiers.get('query', 0) > 0,
  }, found.option, first_rank) %}
  {% do source.columns.update(item=item) if formula %}
  {% do source.update(paths=probe_sql.fields_of_lists(found, source)) %}
  {% for column in probe_sql.columns_in(source) if not column.get('simple') %}
    {% do column.update(sql=probe_sql.reaching(column.sql, found, source, column is sameas source.columns.get('rows'))) %}
  {% endfor %}
  {% for name, sql in {'where': where, 'drop_items': dropped}.items() if sql %}
    {% do probe_sql.check_fields(table, sql, probe_sql.flag_of(name)) if found.option in probe_sql.shapes() %}
    {% set reached = probe_sql.reaching(sql, found, source) %}
    {% do source.update({name: reached}) if found.array or reached != sql %}
  {% endfor %}
  {{ return(source) }}
{% endmacro %}

{# The user's SQL, with the engine's for its paths into columns and into the array of items. #}
{% macro reaching(sql, found, source, wants_text=false) %}
  {% set sql = probe_sql.with_paths(sql, found.table, found.array, source.paths, wants_text) if '.' in sql else sql %}
  {{ return(probe_sql.with_elements(sql, found.array, source.element) if found.array else sql) }}
{% endmacro %}

{# The fields of an array's items that are part of the query, and so are about a whole list: how each is written, by its SQL. #}
{% macro fields_of_lists(found, source) %}
  {% set fields = {} %}
  {% for token in probe_sql.sql_tokens(found.roles.get('query', []) | join(' ')) if found.array and token.lower().startswith(found.array | lower ~ '.') %}
    {% do fields.update({probe_sql.with_elements(token, found.array, source.element): token}) %}
  {% endfor %}
  {{ return(fields) }}
{% endmacro %}

{% macro seen_column(table, part) %}
  {% if part not in table.columns %}{{ return({'sql': part, 'name': part}) }}{% endif %}
  {{ return({'sql': probe_sql.quoted(part), 'type': probe_sql.kind_of(table.columns[part]), 'simple': true, 'name': part}) }}
{% endmacro %}

{# Those of its roles, each part of a key apart, and of its slices. #}
{% macro columns_in(source) %}
  {% set columns = [] %}
  {% for column in source.columns.values() %}{% do columns.extend(column.get('parts', [column])) %}{% endfor %}
  {{ return(columns + source.slices | rejectattr('missing', 'defined') | list) }}
{% endmacro %}

{# Each slice's column or expression, or {missing: why}. One that the runs lack may be in --relevance or --requests. `given` names the options that are set. #}
{% macro seen_slices(found, by, given, reads) %}
  {% set slices = [] %}
  {# With a source of popularity, that slice is no column: it is made of buckets. #}
  {% for sql in by if found.option in probe_sql.shapes() + ['relevance', 'requests']
      and not (sql | lower == 'popularity' and ('popularity' in given or 'train' in given)) %}
    {% set reason = probe_sql.absence(found.table, [sql], '--by', reads) %}
    {% if reason and 'relevance' not in given and 'requests' not in given %}{{ probe_sql.refuse(reason) }}{% endif %}
    {% do slices.append({'missing': reason} if reason else probe_sql.column_named(found.table, sql) or sql) %}
  {% endfor %}
  {{ return(slices) }}
{% endmacro %}
