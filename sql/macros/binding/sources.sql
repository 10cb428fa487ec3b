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
    {% for part in parts %}{% do some.append(probe_sql.seen_column(table, part)) %}{% endfor %}
    {% do columns.update({role: {'parts': some, 'type': 'text'} if some[1:] else some[0]}) %}
  {% endfor %}
  {% for slice in slices %}{% do pieces.append(slice if slice is mapping else probe_sql.seen_column(table, slice)) %}{% endfor %}
  {% set source = probe_sql.unnest({
    'from': table.sql, 'name': table.name, 'label': table.label, 'seen': table.columns | list,
    'kinds': kinds, 'item_columns': of_items, 'slices': pieces, 'columns': columns,
    'may_repeat_query': 'query' in found.guessed and found.tiers.get('query', 0) > 0,
  }, found.option, first_rank) %}
  {% if found.array %}
    {% for column in probe_sql.columns_in(source) if not column.get('simple') %}
      {% do column.update(sql=probe_sql.with_elements(column.sql, found.array, source.element)) %}
    {% endfor %}
    {% do source.update(
      where=where and probe_sql.with_elements(where, found.array, source.element),
      drop_items=dropped and probe_sql.with_elements(dropped, found.array, source.element)) %}
  {% endif %}
  {{ return(source) }}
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
