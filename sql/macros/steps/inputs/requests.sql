{# The filters only mark a request. One that was left out must still be told from one that is missing, and may take an event's credit. #}
{% macro request_rows(job) %}
  {% set table, filters, requested = job.requests, job.filters, probe_sql.as_requested(job) %}
  {% set columns = table.columns %}
  {% set query = probe_sql.as_id(columns.query, 'query' in job.key.integer) %}
  {% set passes = [
    probe_sql.all_of(job.conditions.of_requests) if job.conditions.of_requests,
    probe_sql.time_filter(columns.time, '<', filters.until) if filters.until,
    probe_sql.in_sample(job, query) if filters.sample is not none,
  ] | select | join(' AND ') %}
  {% set read = dict(probe_sql.property_columns(requested, table, 1),
    query_id=query,
    source_no=probe_sql.source_named(job, columns.run) if 'source_no' in job.asked.joined_on,
    passes=probe_sql.flag(passes) if passes,
    has_begun=probe_sql.flag(probe_sql.time_filter(columns.time, '>=', filters.since)) if filters.since) %}
  {% do read.update(probe_sql.page_columns(job, table)) %}
  {% do read.update(probe_sql.credit_columns(job, table, job.credits.from_requests)) if job.credits %}
  {% do probe_sql.reading_step(job, 'request_rows', 'The requests.', [table], [{
    'columns': read, 'conditions': probe_sql.time_bounds(table, probe_sql.widened(filters, job.asked.margin, filters.within or 0)),
  }], 'AS') %}
{% endmacro %}

{% macro requests(job) %}
  {% set read, keys = probe_sql.columns_of_step(job, 'request_rows'), job.asked.joined_on %}
  {% set constant = job.asked.facts + ['unit_id', 'list_kind'] | select('in', read) | list %}
  {% set is_kept = probe_sql.those({'MAX(r.passes)': 'passes' in read, 'MIN(r.has_begun)': 'has_begun' in read}) | join(' * ') or 1 %}
  {% do probe_sql.check_request_rows(job) if job.checks %}
  {% call probe_sql.step(job, 'requests', 'A request that was logged twice counts once, at its first time.') %}
  SELECT
    {{ probe_sql.carry('r', keys) }}
    {% for name in constant + ['seconds', 'is_date'] | select('in', read) | list %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {{ probe_sql.request_pages(job) }}
    {{ probe_sql.bigint(is_kept) }} AS is_kept{{ probe_sql.evidence(probe_sql.request_evidence(job, constant)) if job.checks }}
  FROM request_rows AS r
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  {% endcall %}
{% endmacro %}
