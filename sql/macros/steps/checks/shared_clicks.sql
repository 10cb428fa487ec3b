{# Clicks follow the order that was shown. Credited to every run that has their query, they favour the one that showed it. #}

{# The keys that tell runs apart, and that the clicks lack. #}
{% macro unnamed_by_clicks(job) %}{{ return(job.key.list | reject('in', job.key.truth + ['seed']) | list) }}{% endmacro %}

{# `-c clicks.run=` says outright that every click is for all runs. #}
{% macro may_share_clicks(job) %}
  {% set reads_clicks = job.over.predictions or job.aggregates | rejectattr('ignores_truth') | list %}
  {{ return(job.truth.option == 'clicks' and probe_sql.unnamed_by_clicks(job) and reads_clicks and job.options.columns.get('clicks.run', true)) }}
{% endmacro %}

{# Of a row a of `answers`: it is a list, and another run has one that gets the same clicks. #}
{% macro shares_clicks(job) -%}
  {%- set is_list = 'a.has_list > 0' if job.requests else 'a.listed = 1' -%}
  {%- set when, window = 'CASE WHEN ' ~ is_list ~ ' THEN ', probe_sql.over('a', job.key.truth) -%}
  {#- Counting is cheaper than comparing names, and is enough where a run has one row for a query. -#}
  {%- set differ = probe_sql.runs_differ(probe_sql.unnamed_by_clicks(job), when ~ 'a.', ' END', window) if 'seed' in job.key.list or job.key.buckets
    else 'COUNT(' ~ when ~ '1 END) ' ~ window ~ ' > 1' -%}
  {{ probe_sql.flag(is_list ~ ' AND (' ~ differ ~ ')') }}
{%- endmacro %}

{# A case for the totals t. #}
{% macro when_clicks_are_shared(job, of_run) -%}
  {%- set shared, lists = 'SUM(t.shared_lists) ' ~ of_run, 'SUM(t.' ~ ('answered' if job.requests else 'lists') ~ ') ' ~ of_run -%}
  WHEN 2 * {{ shared }} > {{ lists }}
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(shared) ~ '} of the {' ~ probe_sql.bigint(lists) ~ '} queries' ~ (' of run {t.run}' if 'run' in job.key.list)
            ~ ' are in another run too, and {clicks} does not say which run was shown. Clicks favour the order that was shown, so cannot judge another. '
            ~ 'To correct for that, give run, compare or report the lists that were shown, with their positions, as --logged. '
            ~ 'For held-out interactions, use --relevance. For arms that number their requests alike, {advice}',
            clicks=job.truth.label, advice=probe_sql.advice_for_arms(job)) }}
{%- endmacro %}

{# Under --within an event finds its list by its unit, and no run of its own is read. #}
{% macro advice_for_arms(job) %}
  {% set columns = job.sources[0].columns %}
  {% set role = 'unit' if job.credits and 'unit' in columns and (job.credits.has_queries or 'run' not in columns) else 'run' %}
  {% set names = [] %}
  {% for column in [columns.get(role, {'name': 'ARM'}), columns.query] %}
    {% for part in column.get('parts', [column]) %}{% do names.append(part.name if part.get('name', '').isidentifier() else 'COLUMN') %}{% endfor %}
  {% endfor %}
  {% set key = 'add -c query=' ~ names | join(',') %}
  {{ return(key if job.credits else "name the clicks' arm with -c clicks.run=COLUMN" ~ (', or if every table has it, ' ~ key if role in columns else '')) }}
{% endmacro %}

{# The columns of a table that could be taken for its run. #}
{% macro may_name_runs(table) %}
  {{ return(probe_sql.named_like_runs({'option': table.option, 'table': {'columns': table.seen}, 'roles': {}, 'used_keys': []})) }}
{% endmacro %}
