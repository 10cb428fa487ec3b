{# Clicks follow the order that was shown. Credited to every run that has their query, they favour the one that showed it. #}

{# The keys that tell runs apart, and that the clicks lack. #}
{% macro unnamed_by_clicks(job) %}{{ return(job.key.list | reject('in', job.key.truth + ['seed']) | list) }}{% endmacro %}

{% macro reads_clicks(job) %}{{ return(job.truth.option == 'clicks' and (job.over.predictions or job.aggregates | rejectattr('ignores_truth') | list)) }}{% endmacro %}

{# `-c clicks.run=` says outright that every click is for all runs. #}
{% macro may_share_clicks(job) %}
  {{ return(probe_sql.reads_clicks(job) and probe_sql.unnamed_by_clicks(job) and job.options.columns.get('clicks.run', true)) }}
{% endmacro %}

{% macro is_own_list(job) %}{{ return('a.has_list > 0' if job.requests else 'a.listed = 1') }}{% endmacro %}

{# Of a row a of `answers`: it is a list, and another run has one with the same `keys`. #}
{% macro has_twin(job, keys) -%}
  {%- set is_list = probe_sql.is_own_list(job) -%}
  {%- set when, window = 'CASE WHEN ' ~ is_list ~ ' THEN ', probe_sql.over('a', keys) -%}
  {#- Counting is cheaper than comparing names, and is enough where a run has one row for a query. -#}
  {%- set differ = probe_sql.runs_differ(job.key.list | reject('in', keys) | list, when ~ 'a.', ' END', window) if 'seed' in job.key.list or job.key.buckets
    else 'COUNT(' ~ when ~ '1 END) ' ~ window ~ ' > 1' -%}
  {{ probe_sql.flag(is_list ~ ' AND (' ~ differ ~ ')') }}
{%- endmacro %}

{# A case for the totals t. #}
{% macro when_clicks_are_shared(job, of_run) -%}
  {%- set shared, lists = 'SUM(t.shared_lists) ' ~ of_run, 'SUM(t.' ~ ('answered' if job.requests else 'lists') ~ ') ' ~ of_run -%}
  WHEN 2 * {{ shared }} > {{ lists }}
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(shared) ~ '} of the {' ~ probe_sql.bigint(lists) ~ '} queries' ~ (' of run {t.run}' if 'run' in job.key.list)
            ~ ' are in another run too, and {clicks} does not say which run was shown. ' ~ probe_sql.advice_for_other_orders()
            ~ 'For held-out interactions, use --relevance. For arms that number their requests alike, {advice}',
            clicks=job.truth.label, advice=probe_sql.advice_for_arms(job)) }}
{%- endmacro %}

{% macro advice_for_other_orders() %}
  {{ return('Clicks favour the order that was shown, so cannot judge another. '
    ~ 'To correct for that, give run, compare or report the lists that were shown, with their positions, as --logged. ') }}
{% endmacro %}

{# Of a row a of `answers`: it is a list, and some run's list for its query has a click. #}
{% macro is_clicked_somewhere(job) -%}
  {%- set is_list = probe_sql.is_own_list(job) -%}
  {{ probe_sql.flag(is_list ~ ' AND MAX(CASE WHEN ' ~ is_list ~ ' THEN a.is_judged END) ' ~ probe_sql.over('a', ['query_id']) ~ ' > 0') }}
{%- endmacro %}

{#
  A case for the totals t: a run that ranked another's requests in the shadow, and would score 0. An arm that numbers its
  requests like another may have no click by chance, in a tiny input or in the few periods that a history adds.
#}
{% macro when_never_shown(job, of_run, of_source) -%}
  {%- set twins, clicked = 'SUM(t.twin_lists) ' ~ of_run, 'SUM(t.clicked_somewhere) ' ~ of_run -%}
  {%- set lists = 'SUM(t.' ~ ('answered' if job.requests else 'lists') ~ ') ' ~ of_run -%}
  WHEN SUM(t.matched_queries) {{ of_run }} = 0 AND 2 * {{ twins }} > {{ lists }} AND {{ clicked }} >= CASE
            WHEN SUM(t.matched_queries) {{ of_source }} = 0 THEN 1
  {%- if not job.continues %}
            WHEN {{ clicked }} = {{ lists }} THEN 2
  {%- endif %}
            ELSE {{ probe_sql.beyond_chance() if job.continues else 5 }}
          END
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(twins) ~ '} of the {' ~ probe_sql.bigint(lists) ~ '} queries' ~ (' of run {t.run}' if 'run' in job.key.list)
            ~ ' are in another run too, and their clicks in {clicks} all name another, so this one seems not to have been shown. '
            ~ probe_sql.advice_for_other_orders() ~ 'If it was shown, and got no click, add --allow-unmatched.', clicks=job.truth.label) }}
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
