{# The checks of a source that is some rows of a stream of events. #}

{# The message for a source with no rows. `filters` names those that there are. #}
{% macro no_rows(table, filters) -%}
  {%- set own = table.columns.rows.name | truncate(200, true, '…', 0) if 'rows' in table.columns -%}
  {{ probe_sql.operand('no rows' ~ (' with ' ~ own if own) ~ (' pass ' ~ filters if filters) ~ ('. Name them with -c ' ~ table.option ~ '.rows=CONDITION.' if own and not filters else '.')) }}
{%- endmacro %}

{#
  Nothing in a stream says where its positions start, or that a list came in one piece. Where items are removed, lists
  start late for that reason; but only this check shows that positions which are read from 0 start at 1.
#}
{% macro may_start_late(job) %}
  {% set is_explained = job.conditions.removes_items and (job.options.first_rank == 1 or job.options.renumber) %}
  {{ return(job.lists.orders == ['rank'] and probe_sql.any_has(job.sources, 'rows') and not is_explained) }}
{% endmacro %}

{# A case for a row t of the totals. #}
{% macro when_lists_start_late(job, of_run) -%}
  {%- set late, started = 'SUM(t.late_lists) ' ~ of_run, 'SUM(t.started_lists) ' ~ of_run -%}
  WHEN 3 * {{ late }} > {{ started }}
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(late) ~ '} of {' ~ probe_sql.bigint(started) ~ '} lists have nothing at position {first}. {advice}'
            ~ 'If a list is sent in pieces, name what they share with -c rankings.query=. If they are later pages, or their top items were not seen, add --allow-unmatched.',
            first=job.options.first_rank | string, advice='' if job.options.first_rank else 'If positions start at 1, add --first-rank 1. ') }}
{%- endmacro %}

{# A stream often has a few rows with no query, so they are counted. #}
{% macro counts_queryless(job) %}{{ return(job.checks and not job.requests and probe_sql.any_has(job.sources, 'rows')) }}{% endmacro %}

{# Elsewhere, a row with no item is refused, or says that a list had no click. #}
{% macro may_lack_items(job) %}
  {% set events = job.truth %}
  {{ return(events.option == 'clicks' and events.has_empty_lists and ('rows' in events.columns or job.credits and 'element' in events)) }}
{% endmacro %}

{# The message for the row a, which stands for all that have no query. #}
{% macro no_query_message(job) %}
  {% set flags, where = [], probe_sql.has_query(job.sources[0]) %}
  {% for table in [job.sources[0], job.requests] if job.requests %}
    {% do flags.append('-c "' ~ table.option ~ '.rows=' ~ ('(' ~ table.columns.rows.name ~ ') AND ' if 'rows' in table.columns) ~ probe_sql.has_query(table) ~ '"') %}
  {% endfor %}
  {% set is_counted = probe_sql.counts_queryless(job) %}
  {{ return(probe_sql.message(('some rows have no query (-c query=): {a.logged_rows}, such as {a.list_problem}' if is_counted else 'some rows{where} have no query (-c query=)') ~ '. To leave them out, {advice}',
    where=' here or in ' ~ job.requests.label if job.requests else '',
    advice='add ' ~ flags | join(' ') if flags else 'join ' ~ where ~ ' to --where with AND.' if job.filters.where else 'add --where "' ~ where ~ '"')) }}
{% endmacro %}

{# As the user would write it. #}
{% macro has_query(table) -%}
  {%- for part in table.columns.query.get('parts', [table.columns.query]) %}
    {%- set sql = part.name if 'name' in part and (part.name.isidentifier() or not part.get('simple')) else part.sql %}
    {{- probe_sql.text(sql) ~ " <> ''" if part.type in ('text', 'unknown') else sql ~ ' IS NOT NULL' }}{{ ' AND ' if not loop.last }}
  {%- endfor %}
{%- endmacro %}
