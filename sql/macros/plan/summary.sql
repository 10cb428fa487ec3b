{#
  What a table for people has beyond its rows. Only the runner asks for it: compiled SQL and dbt have none.
    total   `is_total`, where each run has rows for all its slices together. It is then a key of the result.
    times   what is carried from each list to its period, to tell whether that is complete
    spans   what those come to for a run's period: by name, the aggregate over its queries, if any, and what it is of
#}
{% macro no_summary() %}{{ return({'total': [], 'times': [], 'spans': {}}) }}{% endmacro %}

{% macro for_people(job) %}
  {% if job.options.per_query %}{{ return(job) }}{% endif %}
  {% set filters, key, is_list = job.filters, job.key, job.shape == 'rankings' %}
  {% set total = probe_sql.those({'is_total': job.select in ('values', 'comparison') and (job.slices or filters.every)}) %}
  {% set times = probe_sql.those({'seconds': true, 'is_date': filters.zone, 'dropped_seconds': filters.last}) if filters.every else [] %}
  {% set spans = {
    'timed_lists': ('SUM', 'q.listed') if times,
    'first_seconds': ('MIN', 'q.seconds') if times,
    'last_seconds': ('MAX', 'q.seconds' if is_list else 'q.last_seconds') if times,
    'has_dates': ('MAX', 'q.is_date') if 'is_date' in times,
    'dropped_seconds': ('MAX', 'q.dropped_seconds') if 'dropped_seconds' in times,
    'last_event': (none, 'truth_checks.last_event') if times and job.credits,
  } %}
  {{ return(dict(job,
    summary={'total': total, 'times': times, 'spans': dict(spans.items() | selectattr(1) | list)},
    key=dict(key, result=total + key.result, result_run=total + key.result_run))) }}
{% endmacro %}

{% macro dropped_time(job) %}{{ return(job.summary.times | select('eq', 'dropped_seconds') | list) }}{% endmacro %}
