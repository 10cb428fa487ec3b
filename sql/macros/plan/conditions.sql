{#
  What --where and --drop-items come to. A condition on items must not change which queries count, so it is kept apart.
    sources        for each: `requests`, the conditions of its scan; `of_items`, those that an item must meet; `dropped`
    removes_items  some source has conditions on items, or drops some
    of_requests    the conditions that are put to --requests, and to nothing else
    of_truth       the conditions on requests that are put to the judgments too
    only_of_truth  those whose columns a run lacks. They pick the judgments, and only the queries that keep one count
    needs_list     a query that a scan left out looks like one that no run answered
    truth_vouches  but the judgments can tell them apart
#}
{% macro plan_conditions(job) %}
  {% set sources, of_queries, of_requests, of_truth, only_of_truth = [], [], [], [], [] %}
  {% for table in job.sources %}
    {% set where = table.where or job.filters.where %}
    {% set dropped = table.get('drop_items') or job.options.drop_items %}
    {% set found = {'requests': [], 'of_items': [], 'dropped': dropped and probe_sql.with_numbers(dropped, table)} %}
    {% for sql in (probe_sql.conjuncts(where) if where else []) %}
      {% do probe_sql.check_not_on_grade(job, sql, table) %}
      {% do probe_sql.check_not_on_clicks(job, sql, table) %}
      {% do probe_sql.check_condition_on_log(sql, table, job.requests) if job.options.logged %}
      {% if probe_sql.is_about_items(sql, table) %}
        {% do found.of_items.append(probe_sql.with_numbers(sql, table)) %}
      {% elif job.requests and not probe_sql.names_lacked(sql, job.requests) %}
        {% do of_requests.append(probe_sql.with_paths_of(sql, job.requests)) %}
      {% elif job.requests and probe_sql.fits_truth(job, sql, table) %}
        {% do only_of_truth.append(sql) %}
      {% elif job.requests and (job.options.queries != 'listed' or probe_sql.names_lacked(sql, table)) %}
        {{ probe_sql.refuse_condition(job, sql, table) }}
      {% elif probe_sql.keeps_every_query(sql, table) %}
        {% do found.requests.append(sql) %}
      {% elif not probe_sql.fits_truth(job, sql, table) %}
        {% do found.requests.append(sql) %}
        {% do of_queries.append(sql) %}
      {% elif probe_sql.names_read(sql, table) | reject('in', table.kinds) | list %}
        {% do only_of_truth.append(sql) %}
      {% else %}
        {% do found.requests.append(sql) %}
        {% do of_truth.append(sql) %}
      {% endif %}
    {% endfor %}
    {% do sources.append(found) %}
  {% endfor %}
  {% set vouches = of_truth and not of_queries and not job.filters.is_timed and job.options.queries not in ('served', 'common') %}
  {{ return({
    'sources': sources,
    'removes_items': true if job.options.drop_items or sources | selectattr('of_items') | list else false,
    'of_requests': of_requests | unique(case_sensitive=true) | list,
    'of_truth': (only_of_truth + (of_truth if vouches else [])) | unique(case_sensitive=true) | list,
    'only_of_truth': only_of_truth | unique(case_sensitive=true) | list,
    'needs_list': true if of_queries or of_truth or job.filters.is_timed else false,
    'truth_vouches': true if vouches else false,
  }) }}
{% endmacro %}

{#
  Whether the judgments have a condition's columns, of the same types, and about the query. Clicks
  never do: they know nothing of the lists without one.
#}
{% macro fits_truth(job, sql, table) %}
  {% set truth, names = job.truth, probe_sql.names_read(sql, table) %}
  {% if not (truth and truth.option == 'relevance' and 'kinds' in truth and 'kinds' in table) %}{{ return(false) }}{% endif %}
  {% for name in names if name not in truth.kinds or table.kinds.get(name, truth.kinds[name]) != truth.kinds[name] %}{{ return(false) }}{% endfor %}
  {% set may_read_more = 'exists' in probe_sql.sql_words(sql) or names != probe_sql.names_read(sql, truth) %}
  {{ return(names | length > 0 and not may_read_more and not probe_sql.is_about_items(sql, truth)) }}
{% endmacro %}

{% macro check_not_on_grade(job, sql, table) %}
  {% set grades = probe_sql.names_of_roles(job.truth, ['grade']) if job.truth and 'kinds' in table else [] %}
  {% for name in probe_sql.sql_words(sql) if name in grades and name not in table.kinds and 'select' not in probe_sql.sql_words(sql) %}
    {{ probe_sql.refuse('--where reads the runs, and ' ~ name ~ ' is the grade of ' ~ job.truth.label ~ '. Say which grades are relevant with --min-grade N.') }}
  {% endfor %}
{% endmacro %}

{# The columns that an expression reads, and that a table is seen not to have. #}
{% macro names_lacked(sql, table) %}
  {% set lacked = [] %}
  {% for name in probe_sql.names_read(sql, table) if 'kinds' in table and name not in table.kinds and name.partition('.')[0] not in table.kinds %}
    {% do lacked.append(name) %}
  {% endfor %}
  {{ return(lacked) }}
{% endmacro %}

{% macro check_not_on_clicks(job, sql, table) %}
  {% set is_of_clicks = job.truth and job.truth.option == 'clicks' and not (job.requests and not probe_sql.names_lacked(sql, job.requests)) %}
  {% for name in probe_sql.names_lacked(sql, table) if is_of_clicks and name in job.truth.get('kinds', {}) %}
    {{ probe_sql.refuse('--where picks requests, and ' ~ name ~ ' is a column of ' ~ job.truth.label ~ '. To pick among those events, use -c "clicks.rows=CONDITION".') }}
  {% endfor %}
{% endmacro %}

{# A log's score is an item's even where its rank gives the order, and so has the role. #}
{% macro is_about_items(sql, table) %}
  {% set unbound = table.get('item_columns', ['rank', 'score', 'grade']) | map('lower') | list %}
  {% set of_items = probe_sql.names_of_roles(table, ['item', 'candidate', 'rank', 'score', 'grade']) + unbound %}
  {% set of_requests = probe_sql.names_of_roles(table, ['query', 'run', 'seed', 'unit', 'time', 'weight', 'head', 'relation', 'tail', 'side']) %}
  {% set reads_element = 'element' in table and 'list_element' in probe_sql.with_paths_as_written(sql, table) %}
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
