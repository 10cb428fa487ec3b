{#
  The checks of pages. Without --page-size, whether positions start again; with it, whether its size and the
  number of the first page fit the data. What they need is gathered on the way from the rows to the totals.
#}

{% macro first_pages(job) %}
  {% set selects = [] %}
  {% for table in job.pages.tables %}
    {# An empty list may well be logged with page 0. #}
    {% set order = table.columns.get('rank') or table.columns.get('score') %}
    {% do selects.append({
      'columns': {'source_no': probe_sql.bigint(loop.index), 'page': probe_sql.page_columns(job, table).page},
      'conditions': job.pages.unfiltered[loop.index0] + ([probe_sql.as_number(order) ~ ' IS NOT NULL'] if order else []),
    }) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, 'page_rows', 'Check: the pages again, as a filter may hide the first. --first-page saves this scan.', job.pages.tables, selects, 'AS') %}
  {% call probe_sql.step(job, 'first_pages', 'Check: whether pages are counted from 0 or from 1.') %}
  SELECT r.source_no AS source_no, MIN(CASE WHEN {{ probe_sql.is_page(job) }} THEN {{ probe_sql.bigint('r.page') }} END) AS lowest_page
  FROM page_rows AS r
  GROUP BY r.source_no
  {% endcall %}
{% endmacro %}

{# `on_page` is the position as it was logged. Any row that has a score for it may be the top of its page. #}
{% macro page_row_evidence(job) %}
  {% set on_page -%}
    {% if job.lists.has_ranks %}CASE WHEN {{ probe_sql.valid_rank(false) }} THEN {{ probe_sql.bigint('r.position') }}{{ ' ELSE 1' if 'score' in job.lists.orders }} END
    {%- else %}{{ probe_sql.bigint(1) }}
    {%- endif %}
  {%- endset %}
  {{ return({
    'page_no': 'CASE WHEN r.item_id IS NOT NULL AND ' ~ probe_sql.is_page(job) ~ ' THEN ' ~ probe_sql.bigint('r.page') ~ ' END',
    'on_page': on_page,
    'page_problem': probe_sql.page_problem(job) if job.pages.size,
  }) }}
{% endmacro %}

{% macro page_problem(job) -%}
  {%- set size, first = job.pages.size, probe_sql.first_page(job) -%}
  CASE
      WHEN r.page_text IS NULL AND r.page IS NULL
        THEN {{ probe_sql.message('has an item with no page. If that means the first page, add -c "page={page}"{or_zero}. If the page is elsewhere, name it with -c page=',
          page=probe_sql.page_or(job, first), or_zero=', with 0 for 1 if pages start at 0' if job.pages.first is none else '') }}
      WHEN {{ probe_sql.unless(probe_sql.is_page(job)) }}
        THEN {{ probe_sql.message('has page "{r.page_text}", which is not a whole number from 0 to 1e9 (-c page=)') }}
  {%- if job.pages.of_requests %}
      WHEN r.page < r.last_page
        THEN {{ probe_sql.message('has more than one page in {requests}, so its items must say which they are on (-c rankings.page=)', requests=job.requests.label) }}
  {%- endif %}
      WHEN r.page < {{ first }} THEN 'has page 0, before the first. If pages start at 0, add --first-page 0'
  {%- if job.lists.has_ranks %}
      WHEN r.position > {{ size }} AND NOT r.position - {{ probe_sql.page_offset(job) }} BETWEEN 1 AND {{ size }}
        THEN {{ probe_sql.message('has position {r.written_rank} on page {r.page_text}, {advice}', advice=probe_sql.beyond_page(job)) }}
  {%- endif %}
  {%- if 'score' in job.lists.orders %}
      WHEN {{ 'r.position IS NULL AND ' if job.lists.has_ranks }}r.page_text IS NOT NULL
        AND DENSE_RANK() OVER ({{ probe_sql.partition_by('r', job.key.list + ['page_text']) }}, {{ probe_sql.flag('r.item_id IS NULL') }} ORDER BY r.item_id) > {{ size }}
        THEN {{ probe_sql.message('has more items on page {r.page_text} than --page-size {size}', size=size) }}
  {%- endif %}
    END
{%- endmacro %}

{# The page as `-c page=` would take it, with this number where it is empty. #}
{% macro page_or(job, number) -%}
  {{ job.pages.name ~ ',' ~ number if job.pages.has_parts else 'COALESCE(' ~ job.pages.name ~ ', ' ~ number ~ ')' }}
{%- endmacro %}

{% macro beyond_page(job) -%}
  beyond --page-size {{ job.pages.size }}. Give the number of items on a full page, or leave the option out if positions already run on across pages
{%- endmacro %}

{# For a slice that has two values in a list. #}
{% macro advice_on_page_slice(job, alias) %}
  {% for slice in job.slices if slice.alias == alias and job.pages and slice.columns and slice.columns[0].get('name') == job.pages.name %}
    {% set query = job.sources[0].columns.query %}
    {% set names = query.get('parts', [query]) | map(attribute='name') | list + [job.pages.name] %}
    {{ return('. To make each page a list, add -c query=' ~ names | join(',')) }}
  {% endfor %}
  {{ return('') }}
{% endmacro %}

{# A later page is meant to start further down. #}
{% macro unless_on_later_page(job, position) -%}
  {% if job.pages %}CASE WHEN COALESCE(r.page_no, 0) <= {{ probe_sql.first_page(job) }} THEN {{ position }} END{% else %}{{ position }}{% endif %}
{%- endmacro %}

{# Of a list, by name: the aggregate, and what it is of. Each can be taken over blocks of positions first. #}
{% macro page_evidence(job) %}
  {% if not job.pages %}{{ return({}) }}{% endif %}
  {% set on_later = 'CASE WHEN r.page_no > ' ~ probe_sql.first_page(job) ~ ' THEN r.on_page END' %}
  {{ return(dict({
    'later_top': ('MIN', on_later),
    'later_bottom': ('MAX', on_later),
    'first_bottom': ('MAX', 'CASE WHEN r.page_no = ' ~ probe_sql.first_page(job) ~ ' THEN r.on_page END'),
  } if job.pages.size else {
    'top_page': ('MAX', 'CASE WHEN r.on_page = 1 THEN r.page_no END'),
    'page_top': ('MIN', 'r.on_page'),
    'item_top': ('MIN', 'CASE WHEN r.item_id IS NOT NULL THEN r.on_page END'),
    'paged_items': ('SUM', probe_sql.flag('r.page_no IS NOT NULL')),
  }, low_page=('MIN', 'r.page_no'), high_page=('MAX', 'r.page_no'))) }}
{% endmacro %}

{% macro gathered_pages(job, of_blocks=false) %}
  {% for name, (aggregate, sql) in probe_sql.page_evidence(job).items() %}
    {{ aggregate }}({{ 'r.' ~ name if of_blocks else sql }}) AS {{ name }},
  {% endfor %}
{% endmacro %}

{# Of a request r beside its list l. The check alone joins no row to its request, so the list learns its page only here. #}
{% macro pages_of_request(job) %}
  {% if not (job.pages and job.pages.of_requests) or job.pages.size %}{{ return({}) }}{% endif %}
  {% set found = {} %}
  {% for name, page, condition in [('low_page', 'r.page', 'l.low_page'), ('high_page', 'r.last_page', 'l.low_page'), ('top_page', 'r.last_page', 'l.problem')] %}
    {% do found.update({name: 'CASE WHEN ' ~ condition ~ ' IS NOT NULL AND ' ~ probe_sql.is_page(job, page) ~ ' THEN ' ~ probe_sql.bigint(page) ~ ' END'}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{# Cases for a list l. `clash` is a position at which it has two items. #}
{% macro when_bad_pages(job, has_clash, clash) -%}
  {%- set from_zero = ' - 1' if job.options.first_rank == 0 else '' -%}
  {%- if job.pages and job.pages.size %}
      WHEN l.later_top <= {{ job.pages.size }} AND l.later_bottom > {{ job.pages.size }}
        THEN {{ probe_sql.message('has position {l.later_bottom' ~ from_zero ~ '}, {advice}', advice=probe_sql.beyond_page(job)) }}
  {%- elif job.pages %}
      WHEN {{ has_clash }} AND l.low_page < l.high_page
        THEN {{ probe_sql.message('has two items at position {' ~ clash ~ from_zero ~ '}, and more than one page. If positions start again on each page, '
          ~ 'add --page-size N. The other usual cause is several runs or requests under one query id (-c run=, -c query=)') }}
  {%- endif %}
{%- endmacro %}

{#
  For the totals. Without --page-size, each list that starts on a later page has a vote. One that is sound and has
  several pages votes against: its pages are those of documents. A test set's single item says nothing either way.
#}
{% macro page_totals(job) %}
  {% if not job.pages %}{{ return({}) }}{% endif %}
  {% set totals = {'lowest_page': ('MIN', 'q.low_page')} %}
  {% if job.pages.size %}
    {{ return(dict(totals, later_top=('MIN', 'q.later_top'), later_bottom=('MAX', 'q.later_bottom'), first_bottom=('MAX', 'q.first_bottom'))) }}
  {% endif %}
  {% set start = 'COALESCE(q.top_page, CASE WHEN q.low_page = q.high_page THEN q.low_page END)' %}
  {% set top = '1' if job.options.renumber else 'q.page_top' %}
  {% set vote -%}
    CASE WHEN q.low_page < q.high_page AND q.bad_list IS NULL THEN -1{{ ' WHEN q.paged_items < 2 THEN 0' if job.options.relevance is not none }} ELSE 1 END
  {%- endset %}
  {% for first in probe_sql.possible_first_pages(job) %}
    {% do totals.update({
      'top_of_' ~ first: ('MIN', 'CASE WHEN ' ~ start ~ ' = ' ~ first ~ ' THEN ' ~ top ~ ' END'),
      'top_after_' ~ first: ('MIN', 'CASE WHEN ' ~ start ~ ' > ' ~ first ~ ' THEN ' ~ top ~ ' END'),
      'votes_after_' ~ first: ('SUM', 'CASE WHEN ' ~ start ~ ' > ' ~ first ~ ' THEN ' ~ vote ~ ' END'),
    }) %}
  {% endfor %}
  {% do totals.update(top_of_none=('MIN', 'CASE WHEN q.low_page IS NULL AND q.listed > 0 THEN q.item_top END')) if job.pages.first is none %}
  {{ return(totals) }}
{% endmacro %}

{% macro possible_first_pages(job) %}{{ return([0, 1] if job.pages.first is none else [job.pages.first]) }}{% endmacro %}

{# Cases for the totals t, beside `first_pages` as f where there is that step. #}
{% macro when_pages_mislead(job, of_run, of_source) -%}
  {%- set pages = job.pages -%}
  {%- set lowest = 'f.lowest_page' if pages.unfiltered else 'MIN(t.lowest_page) ' ~ of_source -%}
  {%- if not pages.size %}
    {%- for first in probe_sql.possible_first_pages(job) %}
        WHEN {% if pages.first is none %}{{ lowest }} {{ '> 0' if first else '= 0' }} AND {% endif %}SUM(t.votes_after_{{ first }}) {{ of_run }} > 0
          AND MIN(t.top_after_{{ first }}) {{ of_run }} <= COALESCE(MIN(t.top_of_{{ first }}) {{ of_run }}, 1)
          THEN {{ probe_sql.message('{cause} on each {page}, so the top of a later page would score as rank 1. Add --page-size N{first}, '
            ~ 'where N is the number of items on a full page. If these are not pages of results, or each is to be scored by itself, add -c page=',
            cause='--renumber would start again' if job.options.renumber else 'positions start again' if job.lists.has_ranks else 'the order by score starts again', page='page' if job.pages.name == 'page' or job.pages.has_parts else 'page (' ~ job.pages.name ~ ')',
            first='' if first else ' --first-page 0') }}
    {%- endfor %}
    {%- if pages.first is none %}
        WHEN {{ lowest }} = 1 AND MIN(t.top_after_1) {{ of_run }} IS NULL AND SUM(t.votes_after_0) {{ of_run }} > 0
          AND MIN(t.top_of_1) {{ of_run }} <= MIN(t.top_of_none) {{ of_run }}
          THEN {{ probe_sql.message('some lists have no page and some page 1, which may be the second, and both start at the top. If it is, add '
            ~ '--page-size N --first-page 0 -c "page={page}", where N is the number of items on a full page. If it is the first, add --first-page 1.',
            page=probe_sql.page_or(job, 0)) }}
    {%- endif %}
  {%- else %}
    {%- set top = 'MIN(t.later_top) ' ~ of_run %}
    {%- if pages.first is none %}
        WHEN {{ lowest }} = 0 THEN 'it has a page 0. If pages start at 0, add --first-page 0; if not, --first-page 1.'
        WHEN {{ lowest }} > 1 AND {{ top }} {{ 'IS NOT NULL' if job.options.renumber else '<= ' ~ pages.size }}
          THEN {{ probe_sql.message('its lowest page is {' ~ lowest ~ '}, which does not show how pages are counted. Add --first-page 0 or --first-page 1.') }}
    {%- endif %}
        WHEN {{ top }} BETWEEN 2 AND {{ pages.size }}
          AND ({{ top }} = MAX(t.first_bottom) {{ of_run }} + 1 OR MAX(t.later_bottom) {{ of_run }} > {{ pages.size }})
          THEN {{ probe_sql.message('no later page starts at the top, so positions seem to run on already, over pages smaller than --page-size {size}. '
            ~ 'If they do, leave the option out; if not, also give -c rank= the position in the whole list.', size=pages.size) }}
  {%- endif %}
{%- endmacro %}
