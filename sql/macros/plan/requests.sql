{#
  With --requests there are two tables about each list, and the steps that read one see the job as if it were alone.
    logged, requested   what differs in the job for the rankings, and for the requests
    joined_on     the keys of a list that both have
    unnamed       those of its run that the requests lack
    is_filled     there are such, and runs that share their requests must each answer all of them
    facts         what a list gets from its request
    margin        in seconds: how far a list's own time may be from its request's, if the rankings are pruned by it
#}
{% macro plan_requests(job) %}
  {% set table, key, filters = job.requests, job.key, job.filters %}
  {% do probe_sql.check_requests(job) %}
  {% set has_run = 'run' in table.columns %}
  {% set run = [] if not has_run else ['source_no'] if job.sources[1:] else ['run'] %}
  {% set joined_on = run | select('in', key.list) | list + ['query_id'] %}
  {% set slices = [] %}
  {% for slice in job.slices if slice.in_requests %}{% do slices.append(dict(slice, columns=[slice.in_requests])) %}{% endfor %}
  {% set amounts = probe_sql.those({'weight': 'weight' in key.logged_amounts and 'weight' in table.columns}) %}
  {% set reads_unit = job.statistics.reads_unit and 'unit' in table.columns %}
  {% set facts = run | reject('in', joined_on) | list + slices | map(attribute='alias') | list + amounts + probe_sql.those({'unit': reads_unit})
    + (key.searched if 'text' in table.columns else []) %}

  {% set prunes = (filters.since or filters.until) and not probe_sql.lacking(job.sources, 'time') %}
  {% set margin = none if not prunes else probe_sql.list_pauses().longest if probe_sql.have_clocks(job.sources + [table]) else 2 * 86400 %}
  {% set logged_run = key.list[:-1] %}
  {{ return({
    'joined_on': joined_on, 'facts': facts, 'margin': margin,
    'unnamed': key.list | reject('in', joined_on) | list, 'is_filled': key.list != joined_on and job.options.queries != 'listed',
    'logged': {
      'summary': probe_sql.no_summary(),
      'key': dict(key, run=logged_run, seeded_run=logged_run, period=[], searched=key.searched | reject('in', facts) | list,
        properties=key.properties | reject('in', facts) | list, logged_amounts=key.logged_amounts | reject('in', amounts) | list),
      'statistics': dict(job.statistics, reads_unit=job.statistics.reads_unit and not reads_unit),
      'filters': dict(probe_sql.widened(filters, margin), every=none, last=none, reads_time=prunes or filters.reads_time and 'time' not in table.columns),
    },
    'requested': {
      'sources': [table], 'slices': slices,
      'key': dict(key, run=[], seeded_run=run | select('eq', 'run') | list, logged_amounts=amounts, searched=key.searched | select('in', facts) | list),
      'statistics': dict(job.statistics, reads_unit=reads_unit),
      'filters': dict(filters, reads_time=filters.reads_time and 'time' in table.columns),
    },
  }) }}
{% endmacro %}

{% macro as_logged(job) %}{{ return(dict(job, **job.asked.logged) if job.requests else job) }}{% endmacro %}

{% macro as_requested(job) %}{{ return(dict(job, **job.asked.requested)) }}{% endmacro %}

{# The tables from which the lists get a role. #}
{% macro givers(job, role) %}
  {{ return([job.requests] if job.requests and role in job.requests.columns else job.sources) }}
{% endmacro %}

{% macro have_clocks(tables) %}{{ return(probe_sql.all_typed(tables, ['time'], ['instant', 'timestamp', 'integer', 'number'])) }}{% endmacro %}

{# The filters with --since earlier by `margin` seconds, and --until later by that and `more`. With no margin they bound nothing. #}
{% macro widened(filters, margin, more=0) %}
  {% set bounds, timedelta = {}, modules.datetime.timedelta %}
  {% for name, seconds in [('since', -(margin or 0)), ('until', (margin or 0) + more)] %}
    {% set bound, days = filters[name], (seconds | abs / 86400) | round(0, 'ceil') * (-1 if name == 'since' else 1) %}
    {% do bounds.update({name: none if margin is none or not bound else bound if bound.met_by_all
      else dict(bound, instant=bound.instant + timedelta(seconds=seconds), next_day=bound.next_day + timedelta(days=days))}) %}
  {% endfor %}
  {{ return(dict(filters, **bounds)) }}
{% endmacro %}

{# A request with no list has only its own row to go by. #}
{% macro check_requests(job) %}
  {% set table = job.requests %}
  {% set query = table.columns.query %}
  {% for lists in probe_sql.having(job.sources, 'rows') if table.get('may_repeat_query') and lists.columns.query.get('name') != query.name %}
    {{ probe_sql.refuse('--requests: ' ~ table.label ~ ' has no id of a request, and ' ~ query.name ~ ' is not the query of the lists. Name an id that both have with -c query=COLUMN'
      ~ ('' if 'rows' in table.columns else ', and in a stream of events the rows that are requests with -c requests.rows=CONDITION') ~ '. Without --requests, every list counts.') }}
  {% endfor %}
  {% if 'weight' in job.key.logged_amounts and job.options.queries != 'listed' %}
    {% do probe_sql.require([table], ['weight'], ' for the requests that have no list') %}
  {% endif %}
  {% if 'run' in table.columns and job.sources[1:] and probe_sql.any_has(job.sources, 'run') %}
    {{ probe_sql.refuse(table.label ~ ': its run can name a source of --rankings, or a run in one, but not both. Give the lists as one source, or add -c requests.run=') }}
  {% endif %}
{% endmacro %}

{# It would remove a list and leave its request, which would then pass for one with no results. #}
{% macro refuse_condition(job, sql, table) %}
  {% set lacked = probe_sql.names_lacked(sql, job.requests) | first %}
  {% if lacked in probe_sql.names_lacked(sql, table) %}
    {{ probe_sql.refuse('--where: ' ~ job.requests.label ~ ' has no column ' ~ lacked ~ '. ' ~ probe_sql.suggestion(lacked, (job.requests.seen + table.seen) | unique | list)) }}
  {% elif probe_sql.names_lacked(sql, table) %}
    {{ probe_sql.refuse('--where: ' ~ sql ~ ' reads both ' ~ job.requests.label ~ ' and ' ~ table.label ~ '. Each condition between ANDs must keep to one.') }}
  {% endif %}
  {{ probe_sql.refuse('--where: ' ~ job.requests.label ~ ' has no column ' ~ lacked ~ ', so a request with no list could neither pass nor fail. '
    ~ 'For a column of the items, use --drop-items. For one of the lists, add --queries listed, which counts only the requests whose list passes.') }}
{% endmacro %}
