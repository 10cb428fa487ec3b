{#
  What a column of pages comes to. None where there is no such column, or nothing to do with it.
    size          --page-size. Without it, the column is only read by the checks
    first         the number of the first page, if it was stated
    last          the highest number that is taken for a page. Without --page-size, "404" or an id is none
    of_requests   the column is in --requests, and not in the rankings
    tables, name  where it is, and what the first that has it calls it
    has_parts     it is the first of several that holds a number
    unfiltered    for each of those tables, the conditions of a scan for its lowest page, where a filter may hide that
#}
{% macro plan_pages(job) %}
  {% set size, first, of_requests = job.options.page_size, job.options.first_page, probe_sql.has_paged_requests(job) %}
  {% set tables = [job.requests] if of_requests else job.sources %}
  {% set paged = probe_sql.having(tables, 'page') %}
  {# Beside a log, a run that was made offline has no pages. #}
  {% for table in probe_sql.lacking(tables, 'page') if size and (not paged or probe_sql.likely_columns(table, 'page')) %}
    {% do probe_sql.require([table], ['page'], ' for --page-size') %}
  {% endfor %}
  {% if not paged or not (size or job.checks) %}{{ return(none) }}{% endif %}
  {% set names = paged[0].columns.page.get('parts', [paged[0].columns.page]) | map(attribute='name') | list %}
  {{ return({
    'size': size, 'first': first, 'last': 10 ** 9 if size else 100, 'of_requests': of_requests, 'tables': tables,
    'name': names | join(','), 'has_parts': names | length > 1,
    'unfiltered': probe_sql.scans_for_first_page(job, tables, of_requests) if job.checks and first is none else none,
  }) }}
{% endmacro %}

{# Only the rankings can tell apart the pages of one request. But their `page` may be the site's, beside the requests' page_number. #}
{% macro has_paged_requests(job) %}
  {% if not (job.requests and 'page' in job.requests.columns) %}{{ return(false) }}{% endif %}
  {% set doubts = [] %}
  {% for table in [job.requests] + probe_sql.having(job.sources, 'page') %}
    {% set key, name = table.option ~ '.page', probe_sql.folded(table.columns.page.get('name', '')) %}
    {% set is_unsure = not name and probe_sql.is_of_preset(key, job.options.columns.get(key)) %}
    {% do doubts.append(3 if is_unsure else 0 if key in job.options.columns else 2 if name == 'page' else 1) %}
  {% endfor %}
  {{ return(doubts[0] < doubts[1:] | min | default(3)) }}
{% endmacro %}

{# Under --page-size every position depends on it, so no filter applies. For the check alone, all do that are not on the page itself. #}
{% macro scans_for_first_page(job, tables, of_requests) %}
  {% if job.options.page_size %}{{ return([[]] * tables | length if job.filters.any else none) }}{% endif %}
  {% set scans, on_page = [], [] %}
  {% for table in tables %}
    {% set own, others = job.conditions.of_requests if of_requests else job.conditions.sources[loop.index0].requests, [] %}
    {% for sql in own + job.conditions.of_requests %}
      {% if probe_sql.names_read(sql, table) | select('in', probe_sql.names_of_roles(table, ['page'])) | list %}
        {% do on_page.append(sql) %}
      {% elif sql in own and sql not in others %}
        {% do others.append(sql) %}
      {% endif %}
    {% endfor %}
    {% do scans.append(([probe_sql.all_of(others)] if others else []) + (probe_sql.time_bounds(table, job.filters) if 'time' in table.columns else [])) %}
  {% endfor %}
  {{ return(scans if on_page else none) }}
{% endmacro %}

{% macro first_page(job) %}{{ return(0 if job.pages.first == 0 else 1) }}{% endmacro %}
