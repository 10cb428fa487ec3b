{#
  What --where and --drop-items come to. A condition on items must not change which queries count, so it is kept apart.
    sources        for each: `requests`, the conditions of its scan; `of_items`, those that an item must meet; `dropped`
    removes_items  some source has conditions on items, or drops some
    needs_list     a filter cannot tell whether it would keep a query that no run answered
#}
{% macro plan_conditions(job) %}
  {% set sources, of_queries = [], [] %}
  {% for table in job.sources %}
    {% set where = table.where or job.filters.where %}
    {% set found = {'requests': [], 'of_items': [], 'dropped': table.get('drop_items') or job.options.drop_items} %}
    {% for sql in (probe_sql.conjuncts(where) if where else []) %}
      {% if probe_sql.is_about_items(sql, table) %}
        {% do found.of_items.append(sql) %}
      {% else %}
        {% do found.requests.append(sql) %}
        {% do of_queries.append(sql) if not probe_sql.keeps_every_query(sql, table) %}
      {% endif %}
    {% endfor %}
    {% do sources.append(found) %}
  {% endfor %}
  {{ return({
    'sources': sources,
    'removes_items': true if job.options.drop_items or sources | selectattr('of_items') | list else false,
    'needs_list': true if of_queries or job.filters.is_timed else false,
  }) }}
{% endmacro %}

{# A log's score is an item's even where its rank gives the order, and so has the role. #}
{% macro is_about_items(sql, table) %}
  {% set unbound = table.get('item_columns', ['rank', 'score', 'grade']) | map('lower') | list %}
  {% set of_items = probe_sql.names_of_roles(table, ['item', 'candidate', 'rank', 'score', 'grade']) + unbound %}
  {% set of_requests = probe_sql.names_of_roles(table, ['query', 'run', 'seed', 'unit', 'time', 'weight', 'head', 'relation', 'tail', 'side']) %}
  {% set reads_element = 'element' in table and table.element.split('.FIELD')[0] in sql %}
  {{ return(reads_element or probe_sql.names_read(sql, table) | select('in', of_items) | reject('in', of_requests) | list | length > 0) }}
{% endmacro %}

{# A constant, or a choice among the runs. #}
{% macro keeps_every_query(sql, table) %}
  {% set names, of_runs = probe_sql.names_read(sql, table), probe_sql.names_of_roles(table, ['run', 'seed']) %}
  {% set is_constant = modules.re.fullmatch('(?i)true|[\\d\\W]+', sql) %}
  {{ return(true if is_constant or names and not names | reject('in', of_runs) | list and 'select' not in probe_sql.sql_words(sql) else false) }}
{% endmacro %}

{% macro all_of(conditions) -%}
  {% for sql in conditions %}({{ probe_sql.verbatim(sql) }}){{ ' AND ' if not loop.last }}{% else %}TRUE{% endfor %}
{%- endmacro %}
