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
