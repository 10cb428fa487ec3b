{#
  A bound source is {from, name, label, columns}; a column is {sql, type}, or {parts} for a
  compound key. The runner binds what it can see. Any other source is bound here, from the
  `columns` argument and from assumed names, with the type 'unknown'.
#}
{% macro bind(option, given, columns, assumed, optional=[], first_rank=1) %}
  {% set table = given if given is mapping and 'from' in given else {'from': given | string} %}
  {% set is_select = table['from'].lower().split()[:1] in (['select'], ['with']) %}
  {% set name = table.get('name') or ('query' if is_select else given.identifier if given.identifier is defined else table['from']) %}
  {% set bound = {} %}
  {% set guessed = [] %}
  {% if 'columns' not in table %}
    {% for role in assumed + optional %}
      {% set default = {'query': 'query_id', 'item': 'item_id'}.get(role, role) if role in assumed else none %}
      {% set sql = columns.get(option ~ '.' ~ role, columns.get(role, default)) %}
      {% if sql %}
        {% set parts = [] %}
        {% for part in ([sql] if sql is string else sql) %}
          {% do parts.append({'sql': part, 'type': 'unknown', 'joined': role in ('query', 'item', 'head', 'tail')}) %}
        {% endfor %}
        {% do bound.update({role: parts[0] if parts | length == 1 else {'parts': parts, 'type': 'text'} }) %}
        {% if role not in columns and option ~ '.' ~ role not in columns %}{% do guessed.append(sql) %}{% endif %}
      {% endif %}
    {% endfor %}
  {% endif %}
  {% set bound = probe_sql.unnest({
    'option': option,
    'from': '(%s\n) AS source' | format(table['from']) if is_select else table['from'],
    'name': name,
    'label': probe_sql.plain(table.get('label') or name),
    'columns': table.get('columns', bound),
    'slices': table.get('slices'),
    'where': table.get('where'),
    'read_once': table.get('read_once', false),
    'has_empty_lists': table.get('has_empty_lists', false),
    'assumed': guessed,
  }, option, first_rank) %}
  {{ return(dict(bound, **{'from': probe_sql.verbatim(bound['from'])})) }}
{% endmacro %}

{% macro bind_each(option, given, columns, assumed, optional=[], first_rank=1) %}
  {% set tables = [] %}
  {% set named = [] %}
  {% for name, one in (given.items() if given is mapping and 'from' not in given and given.identifier is undefined else []) %}
    {% do named.append({'from': one | string, 'name': name}) %}
  {% endfor %}
  {% for one in named or probe_sql.listed(given) %}
    {% do tables.append(probe_sql.bind(option, one, columns, assumed, optional, first_rank)) %}
  {% endfor %}
  {{ return(tables) }}
{% endmacro %}

{# One value or a list of them, as a list. dbt's relations pass for sequences, but have an identifier. #}
{% macro listed(given) %}
  {% if given is none %}{{ return([]) }}{% endif %}
  {{ return(given | list if given is sequence and given is not string and given is not mapping
    and given.identifier is undefined else [given]) }}
{% endmacro %}

{% macro any_has(tables, role) %}
  {{ return(tables | selectattr('columns.' ~ role, 'defined') | list | length > 0) }}
{% endmacro %}

{# Ids are joined as integers only where every one of them is known to be one. #}
{% macro all_integers(tables, roles) %}
  {% for table in tables %}
    {% for role in roles if role in table.columns and table.columns[role].type != 'integer' %}
      {{ return(false) }}
    {% endfor %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}

{# A text file is parsed once and kept. Anything else is scanned afresh, only for the columns that a step needs. #}
{% macro scan_as(tables) %}
  {{ return('AS MATERIALIZED' if tables | selectattr('read_once') | list else probe_sql.spelling('inlined')) }}
{% endmacro %}
