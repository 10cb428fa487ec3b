{# In dbt: asks the adapter for the columns of each ref and source, and binds them as the runner binds a table. #}

{% macro is_relation(given) %}{{ return(given.identifier is defined) }}{% endmacro %}

{# Each source of the options as a table. It has no columns if it is text, an ephemeral model, or nothing that the adapter can list. #}
{% macro tables_given(options) %}
  {% set tables = [] %}
  {% for option in probe_sql.role_table() %}
    {% for source in probe_sql.named_sources(options[option]) %}
      {% set relation, columns = source.get('relation'), {} %}
      {% if relation is not none and not relation.is_cte and flags.INTROSPECT is not false %}
        {% do columns.update(probe_sql.columns_of_relation(relation)) %}
        {# A command that builds nothing may come before the one that does. #}
        {% do source.update(is_unbuilt=not columns and flags.WHICH in ('compile', 'generate') and load_relation(relation) is none) %}
      {% endif %}
      {% do tables.append({
        'option': option, 'source': source, 'sql': source['from'], 'name': source.name, 'label': source.name if relation is none else relation.identifier,
        'columns': columns or none, 'positional': false,
      }) %}
    {% endfor %}
  {% endfor %}
  {{ return(tables) }}
{% endmacro %}

{# dbt-duckdb cannot list the columns of a source with an external location. #}
{% macro columns_of_relation(relation) %}
  {% set columns = {} %}
  {% if relation.external is string %}
    {% for row in run_query('DESCRIBE SELECT * FROM ' ~ relation.render()) %}{% do columns.update({row[0]: row[1]}) %}{% endfor %}
  {% else %}
    {% for column in adapter.get_columns_in_relation(relation) %}{% do columns.update({column.name: column.data_type}) %}{% endfor %}
  {% endif %}
  {% for name, type in columns.items() %}{% do columns.update({name: probe_sql.declared_type(type)}) %}{% endfor %}
  {{ return(columns) }}
{% endmacro %}

{# The sources of each option, bound where they are seen. #}
{% macro seen_sources(select, options, tables, optional) %}
  {% set columns, types = probe_sql.mapping_of(options) %}
  {% do probe_sql.check_columns(columns, options) %}
  {% set given, mapping = options.items() | rejectattr(1, 'none') | rejectattr(1, 'false') | map('first') | list, {} %}
  {% for key, sql in columns.items() %}{% do mapping.update({key: probe_sql.listed(sql or none) | map('string') | list}) %}{% endfor %}
  {% set by = options.by.values() | list if options.by is mapping else probe_sql.listed(options.by) %}
  {% set reads = probe_sql.columns_read(mapping.values() | sum(start=by), tables).get %}

  {% set bindings = [] %}
  {% for table in tables %}
    {% set found = {'option': table.option, 'table': table, 'roles': {}, 'guessed': [], 'tiers': {}, 'used_keys': [], 'array': none} %}
    {% do found.update(probe_sql.bound_roles(table.option, table, mapping, probe_sql.skipped_roles(table.option, select, given),
      tables | rejectattr('option', 'eq', table.option) | list, reads)) if table.columns %}
    {% do bindings.append(found) %}
  {% endfor %}
  {% do probe_sql.settle_roles(bindings, mapping, options.within) %}
  {% do probe_sql.check_together(bindings, dict(mapping.items() | rejectattr(0, 'in', optional)), reads) %}

  {% set runs, sources = bindings | selectattr('option', 'in', probe_sql.shapes()) | list, {} %}
  {% for found in bindings %}
    {% if found.table.columns %}
      {% do found.roles.pop('run') if found.option == 'clicks' and probe_sql.has_stray_run(found, runs) and not runs[1:] %}
      {% do found.table.source.update(probe_sql.relation_source(found, probe_sql.seen_slices(found, by, given, reads), options, types)) %}
      {# A log that is its own table of clicks has no item where there was no click. #}
      {% do found.table.source.update(has_empty_lists=true) if found.option == 'clicks' and found.table.sql == bindings[0].table.sql %}
    {% endif %}
    {% do sources.setdefault(found.option, []).append(found.table.source) %}
  {% endfor %}
  {% do probe_sql.check_guesses(bindings, runs, by, options.where) %}
  {{ return(sources) }}
{% endmacro %}

{# With no parser, a word of an expression is taken for a column if some source has one of that name. #}
{% macro columns_read(expressions, tables) %}
  {% set known, read = tables | selectattr('columns') | map(attribute='columns') | map('list') | sum(start=[]) | map('lower') | list, {} %}
  {% for sql in expressions %}
    {% do read.update({sql: []}) %}
    {% for name in probe_sql.names_read(sql, {'from': ''}) if name.partition('.')[0] in known %}{% do read[sql].append(name.partition('.')[0]) %}{% endfor %}
  {% endfor %}
  {{ return(read) }}
{% endmacro %}

{# An expression has the type that `columns` states, if it does. #}
{% macro relation_source(found, slices, options, types) %}
  {% set option, item = found.option, found.roles.get('item', []) | join %}
  {% do found.update(array=probe_sql.reach_into_arrays(found, {item: probe_sql.for_role(types, option, 'item', 'unknown')}.get)) %}
  {% set source = probe_sql.seen_source(found, slices, options.where if option in probe_sql.shapes() + ['requests'] else none,
    options.drop_items if option == 'rankings' else none, options.first_rank) %}
  {% for role, column in source.columns.items() %}
    {% for part in column.get('parts', [column]) %}{% do part.setdefault('type', probe_sql.stated_kind(types, option, role)) %}{% endfor %}
  {% endfor %}
  {% for slice in source.slices %}{% do slice.setdefault('type', 'unknown') %}{% endfor %}
  {{ return(source) }}
{% endmacro %}
