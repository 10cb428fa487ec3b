{#
  A bound source is {from, name, label, columns}; a column is {sql, type}, or {parts} for a
  compound key. The runner binds what it can see. Any other source is bound here, with the type
  'unknown': from `columns`, and for the `assumed` roles that are not there, from their usual names.
#}
{% macro bind(job, option, assumed) %}
  {% set given = job.options[option] %}
  {% set named = [] %}
  {% for name, one in (given.items() if given is mapping and 'from' not in given and given.identifier is undefined else []) %}
    {% do named.append({'from': one | string, 'name': name}) %}
  {% endfor %}
  {% set tables = [] %}
  {% for one in named or probe_sql.listed(given) %}
    {% do tables.append(probe_sql.bind_one(job, option, one, assumed)) %}
  {% endfor %}
  {% if tables | length > 1 and option not in (job.shape, 'known') %}
    {{ probe_sql.refuse('--' ~ option ~ ' takes one source, not ' ~ tables | length ~ '.') }}
  {% endif %}
  {{ return(tables) }}
{% endmacro %}

{% macro bind_one(job, option, given, assumed) %}
  {% set source = given if given is mapping and 'from' in given else {'from': given | string} %}
  {% set is_select = source['from'].lower().split()[:1] in (['select'], ['with']) %}
  {% set name = source.get('name') or ('query' if is_select else given.identifier if given.identifier is defined else source['from']) %}
  {% set table = {
    'option': option, 'name': name, 'label': name, 'seen': [], 'assumed': [], 'slices': none, 'where': none,
    'is_named': false, 'is_whole_graph': false, 'read_once': false, 'is_trec': false, 'has_empty_lists': false,
  } %}
  {% do table.update(source) %}
  {% if is_select %}{% do table.update({'from': '(' ~ source['from'] ~ '\n) AS source'}) %}{% endif %}
  {% if 'columns' not in table %}{% do table.update(probe_sql.unseen_columns(job, option, assumed)) %}{% endif %}
  {% set table = probe_sql.unnest(table, option, job.options.first_rank) %}
  {{ return(dict(table, columns=probe_sql.with_ids_marked(table.columns, job.checks and not table.get('has_exact_ids')), **{'from': probe_sql.verbatim(table['from'])})) }}
{% endmacro %}

{# The ids that tables are joined on must read alike in all of them. Unless it `is_respelt`, text is taken as it stands. #}
{% macro with_ids_marked(columns, is_respelt) %}
  {% set marked, marks = dict(columns), {'joined': true, 'is_respelt': is_respelt} %}
  {% for role, column in columns.items() if role in ('query', 'item', 'head', 'relation', 'tail', 'candidate', 'parent', 'unit') %}
    {% set parts = [] %}
    {% for part in column.get('parts', []) %}{% do parts.append(dict(part, **marks)) %}{% endfor %}
    {% do marked.update({role: dict(column, parts=parts) if parts else dict(column, **marks)}) %}
  {% endfor %}
  {{ return(marked) }}
{% endmacro %}

{% macro unseen_columns(job, option, assumed) %}
  {% set columns, guessed = {}, [] %}
  {% for role in (assumed + probe_sql.role_table()[option]) | unique %}
    {% set usual = {'query': 'query_id', 'item': 'item_id'}.get(role, role) if role in assumed else none %}
    {% set sql = probe_sql.mapped(job, option, role, usual) %}
    {% set parts = [] %}
    {% for part in probe_sql.listed(sql or none) %}
      {% do parts.append({'sql': part, 'name': part, 'type': 'unknown'}) %}
    {% endfor %}
    {% if parts %}
      {% do columns.update({role: parts[0] if parts | length == 1 else {'parts': parts, 'type': 'text'} }) %}
      {% if not probe_sql.mapped(job, option, role) %}{% do guessed.append(sql) %}{% endif %}
    {% endif %}
  {% endfor %}
  {{ return({'columns': columns, 'assumed': guessed}) }}
{% endmacro %}

{# What `columns` gives for a role of one source. #}
{% macro mapped(job, option, role, otherwise=none) %}
  {% set columns = dict(job.options.columns or {}, **({'seed': job.options.seed_column} if job.options.seed_column else {})) %}
  {{ return(columns.get(option ~ '.' ~ role, columns.get(role, otherwise))) }}
{% endmacro %}
