{#
  From the options to a job: everything that the steps need to know, decided here so that they can be plain SQL.

    select      the last SELECT, one of those in selects/
    options     checked, with their defaults (options.sql)
    types       those that `columns` states (binding.sql)
    shape       'rankings', 'ranks' or 'scores'
    filters     which rows and periods there are (filters.sql)
    sources, truth, requests, given   the runs' tables, the truth's, the requests', and those to look things up in (sources.sql)
    conditions  --where and --drop-items, by what they are about (conditions.sql)
    slices      --by (slices.sql)
    metrics, over, aggregates   the metrics, numbered; by what they read; those that are sums over queries (metrics.sql)
    needs       the rows and columns that they read (needs.sql)
    statistics, lookups, lists, ranks, key, pages, summary   as in the files of those names
    log         the job of --logged, and what comes with it (logged.sql)
    asked, credits   what --requests and --within come to (requests.sql, credits.sql)

  `continues` says that there is stored history, so that a scan may well find no rows.
#}
{% macro plan(select, given, continues=false) %}
  {% set options = probe_sql.checked_options(given) %}
  {# For `bias` a metric only carries the checks, of which those of --clicks look as deep as it does. #}
  {% do options.update(metrics=[probe_sql.hit_rate(1 if options.clicks is none else options.positions)]) if select == 'bias' %}
  {% set columns, types = probe_sql.mapping_of(options) %}
  {% set job = {
    'select': select, 'options': dict(options, columns=columns), 'types': types, 'checks': options.checks, 'continues': continues, 'items_match': false,
    'shape': probe_sql.shape_of(options, select), 'filters': probe_sql.plan_filters(options), 'summary': probe_sql.no_summary(),
    'log': none, 'planned_from': given,
  } %}
  {% do job.update(probe_sql.plan_sources(job)) %}
  {% do job.update(conditions=probe_sql.plan_conditions(job), slices=probe_sql.plan_slices(job)) %}
  {% do job.update(probe_sql.plan_metrics(job)) %}
  {% do job.update(needs=probe_sql.plan_needs(job), statistics=probe_sql.plan_statistics(job)) %}
  {% do job.update(lookups=probe_sql.plan_lookups(job)) %}
  {% do job.update({'lists': probe_sql.plan_lists(job)} if job.shape == 'rankings' else {'ranks': probe_sql.plan_ranks(job)}) %}
  {% do job.update(key=probe_sql.plan_keys(job)) %}
  {% do job.update(asked=probe_sql.plan_requests(job) if job.requests else none, credits=probe_sql.plan_credits(job) if job.filters.within else none) %}
  {% do job.update(pages=probe_sql.plan_pages(job)) %}
  {% if select == 'history' %}{% do probe_sql.check_storable(job) %}{% endif %}
  {% if select == 'bias' %}{% do probe_sql.check_bias(job) %}{% endif %}
  {{ return(probe_sql.with_log(job) if probe_sql.log_of(job) else job) }}
{% endmacro %}

{# The names whose conditions hold. #}
{% macro those(conditions) %}
  {{ return(conditions.items() | selectattr(1) | map('first') | list) }}
{% endmacro %}

{# One value or a list of them, as a list. dbt's relations pass for sequences, but have an identifier. #}
{% macro listed(given) %}
  {% if given is none %}{{ return([]) }}{% endif %}
  {{ return(given | list if given is sequence and given is not string and given is not mapping
    and given.identifier is undefined else [given]) }}
{% endmacro %}
