{# Positions that start again on each page. #}

{# The columns of a reading step. A source with no pages has only the first, unless its requests are to say. #}
{% macro page_columns(job, table) %}
  {% if not job.pages %}{{ return({}) }}{% endif %}
  {% set is_giver = (table.option == 'requests') == job.pages.of_requests %}
  {% if not is_giver and (job.pages.size or table.option == 'requests') %}{{ return({}) }}{% endif %}
  {% set page = is_giver and table.columns.get('page') %}
  {{ return({
    'page': probe_sql.as_number(page) if page else probe_sql.double(probe_sql.first_page(job)),
    'page_text': (probe_sql.text('NULL') if not page else probe_sql.first_of(page.parts, probe_sql.as_id) if 'parts' in page else probe_sql.as_id(page)) if job.checks and job.pages.size,
  }) }}
{% endmacro %}

{# Those of `requests`. #}
{% macro request_pages(job) %}
  {% if job.pages and job.pages.of_requests %}
    MIN(r.page) AS page,
    {% if job.checks %}
    MAX(r.page) AS last_page,
    {{ 'MIN(r.page_text) AS page_text,' if job.pages.size }}
    {% endif %}
  {% endif %}
{% endmacro %}

{% macro is_page(job, page='r.page') -%}
  {{ page }} BETWEEN 0 AND {{ job.pages.last }} AND {{ page }} = FLOOR({{ page }})
{%- endmacro %}

{# The positions on the pages before a row's. #}
{% macro page_offset(job) -%}
  CASE WHEN {{ probe_sql.is_page(job) }} AND r.page >= {{ probe_sql.first_page(job) }} THEN ({{ probe_sql.bigint('r.page') }}{{ ' - 1' if probe_sql.first_page(job) }}) * {{ job.pages.size }} ELSE 0 END
{%- endmacro %}

{# Before any filter on items, which would hide the top of a page. A position past the size of a page runs on already. #}
{% macro page_positions(job) %}
  {% set size = job.pages.size %}
  {% set columns = probe_sql.supersede(job, 'ranking_rows', 'paged_rows', probe_sql.spelling('inlined')) %}
  {% set changed = {
    'position': 'r.position + CASE WHEN r.position BETWEEN 1 AND ' ~ size ~ ' THEN ' ~ probe_sql.page_offset(job) ~ ' ELSE 0 END' if size and job.lists.has_ranks,
    'page_offset': probe_sql.page_offset(job) if size and job.lists.sorted,
  } %}
  {% do changed.update(probe_sql.page_row_evidence(job)) if job.checks %}
  {% set kept = columns | reject('in', probe_sql.those(changed) + ['page', 'page_text']) | list %}
  {% call probe_sql.step(job, 'ranking_rows', 'The same, by page' ~ (': positions go on from the page before.' if size else ', for the checks.'),
    kept + probe_sql.those(changed), probe_sql.scan_as(job.sources)) %}
  SELECT
    {% for name, sql in changed.items() if sql %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    {{ probe_sql.pick('r', kept) }}
    {% if size and job.pages.of_requests %}
  FROM (
    SELECT {{ probe_sql.carry('r', columns) }}{{ probe_sql.pick('q', ['page'] + (['last_page', 'page_text'] if job.checks else [])) }}
    FROM paged_rows AS r
    LEFT JOIN requests AS q ON {{ probe_sql.same('q', 'r', job.asked.joined_on) }}
  ) AS r
    {% else %}
  FROM paged_rows AS r
    {% endif %}
  {% endcall %}
{% endmacro %}

{# To sort by page: the rows, with the offset of their item's first page, and of their list's. #}
{% macro rows_with_offsets(job) -%}
  (
    SELECT r.*,
      MIN(r.page_offset) {{ probe_sql.over('r', job.key.list + ['item_id']) }} AS item_offset
      {%- if job.options.renumber %},
      MIN(r.page_offset) {{ probe_sql.over('r', job.key.list) }} AS list_offset
      {%- endif %}
    FROM ranking_rows AS r
  )
{%- endmacro %}
