{#
  A bound source is {from, name, label, columns}; a column is {sql, type}, or {parts} for a compound key.
  Sources whose columns are seen come bound, by ../binding. Any other is bound here: from `columns`, and for the
  `assumed` roles that are not there, from their usual names. A type that `columns` does not state is 'unknown'.
#}
{% macro bind(job, option, assumed) %}
  {% set tables = [] %}
  {% for source in probe_sql.named_sources(job.options[option]) %}
    {% do tables.append(probe_sql.bind_one(job, option, source, assumed)) %}
  {% endfor %}
  {% if tables | length > 1 and option not in (job.shape, 'known') %}
    {{ probe_sql.refuse('--' ~ option ~ ' takes one source, not ' ~ tables | length ~ '.'
      ~ (' With several --rankings, give it by itself.' if job.options.columns.get(option ~ '.rows') else '')) }}
  {% endif %}
  {{ return(tables) }}
{% endmacro %}

{# One source, a list of them or a dict of them by name, as a list of {from, name}. One of dbt's has its `relation` too. #}
{% macro named_sources(given) %}
  {% set has_names = given is mapping and not probe_sql.is_relation(given) and 'from' not in given %}
  {% set sources = [] %}
  {% for one in (given.values() if has_names else probe_sql.listed(given)) %}
    {% set is_relation = probe_sql.is_relation(one) %}
    {% set source = {'from': one | string, 'relation': one} if is_relation else dict(one) if one is mapping else {'from': one | string} %}
    {% set name = (given | list)[loop.index0] if has_names else one.identifier if is_relation else source.get('name') %}
    {% do sources.append(dict(source, name=name or ('query' if probe_sql.is_select(source['from']) else source['from']))) %}
  {% endfor %}
  {{ return(sources) }}
{% endmacro %}

{% macro is_select(sql) %}{{ return(sql.lower().split()[:1] in (['select'], ['with'])) }}{% endmacro %}

{% macro bind_one(job, option, source, assumed) %}
  {% set table = {
    'option': option, 'label': source.name, 'seen': [], 'assumed': [], 'slices': none, 'where': none,
    'is_named': false, 'is_whole_graph': false, 'read_once': false, 'is_trec': false, 'has_empty_lists': false,
  } %}
  {% do table.update(source) %}
  {% if probe_sql.is_select(source['from']) %}{% do table.update({'from': '(' ~ source['from'] ~ '\n) AS source'}) %}{% endif %}
  {% do probe_sql.check_seen(job, table) %}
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
    {% set usual = {'query': 'query_id', 'item': 'item_id', 'unit': 'user_id'}.get(role, role) if role in assumed else none %}
    {% set sql = probe_sql.mapped(job, option, role, usual) %}
    {% set parts, kind = [], probe_sql.stated_kind(job.types, option, role) %}
    {% for part in probe_sql.listed(sql or none) %}
      {% set is_array = role == 'item' and kind == 'array' %}
      {% do parts.append({'sql': part.removesuffix('[]') ~ '[]' if is_array else part, 'name': part, 'type': 'unknown' if is_array else kind}) %}
    {% endfor %}
    {% if parts %}
      {% do columns.update({role: parts[0] if parts | length == 1 else {'parts': parts, 'type': 'text'} }) %}
      {% if not probe_sql.mapped(job, option, role) %}{% do guessed.append(sql) %}{% endif %}
    {% endif %}
  {% endfor %}
  {{ return({'columns': columns, 'assumed': guessed}) }}
{% endmacro %}

{# `columns` with --seed-column, and the types that it states. #}
{% macro mapping_of(options) %}
  {{ return(probe_sql.split_types(dict(options.columns or {}, **({'seed': options.seed_column} if options.seed_column else {})))) }}
{% endmacro %}

{% macro for_role(by_key, option, role, otherwise=none) %}{{ return(by_key.get(option ~ '.' ~ role, by_key.get(role, otherwise))) }}{% endmacro %}

{# What `columns` gives for a role of one source. #}
{% macro mapped(job, option, role, otherwise=none) %}{{ return(probe_sql.for_role(job.options.columns, option, role, otherwise)) }}{% endmacro %}

{% macro stated_kind(types, option, role) %}{{ return(probe_sql.kind_of(probe_sql.for_role(types, option, role, 'unknown'))) }}{% endmacro %}
