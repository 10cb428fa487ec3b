{#
  has_moments   sums of products over the units are needed, for intervals or tests
  reads_unit    a column says what the units are
  is_sequential   intervals and tests must hold at every look
  wanted_effect   the difference for which to give the units needed
#}
{% macro plan_statistics(job) %}
  {% set options, compares = job.options, job.select == 'comparison' %}
  {% set has_moments = (compares or (options.ci and not options.seed_column)) and not options.per_query %}
  {% if compares and job.sources | length == 1 and not probe_sql.any_has(probe_sql.givers(job, 'run'), 'run') %}
    {{ probe_sql.refuse(probe_sql.only_one_run()) }}
  {% elif options.planned_units and not options.sequential %}
    {{ probe_sql.refuse('--planned-units does nothing without --sequential.') }}
  {% elif options.seed_column and options.parts %}
    {{ probe_sql.refuse('--parts does not apply with --seed-column: a mean over seeds is no ratio of sums.') }}
  {% elif options.ci and options.per_query and not options.seed_column %}
    {{ probe_sql.refuse('--ci does not apply with --per-query: one query has no interval.') }}
  {% elif has_moments and not job.metrics | selectattr('over', 'in', ['hits', 'shown', 'predictions']) | list %}
    {{ probe_sql.refuse(job.metrics[0].name ~ ' is no sum over queries, so has no interval and no test.') }}
  {% endif %}
  {% set of_unit = probe_sql.givers(job, 'unit') %}
  {% for table in of_unit + [job.requests] | select | list if has_moments and not table.seen and not probe_sql.any_has(of_unit, 'unit') and probe_sql.mapped(job, table.option, 'unit') is none %}
    {{ probe_sql.refuse(table.label ~ ': its columns cannot be seen, and intervals and tests depend on what was sampled. '
      ~ 'If a user can have several queries, name the user, as in -c unit=user_id. If each query stands alone, say so with -c unit=') }}
  {% endfor %}
  {% for metric in job.over.catalogue + job.over.metrics if job.select == 'monitor' and job.slices %}
    {{ probe_sql.refuse(metric.name ~ ' is no sum over slices, so cannot be monitored with --by.') }}
  {% endfor %}
  {{ return({
    'has_moments': has_moments,
    'reads_unit': has_moments and probe_sql.any_has(of_unit, 'unit'),
    'is_sequential': has_moments and options.sequential,
    'wanted_effect': probe_sql.wanted_effect(options, job.metrics) if has_moments else none,
  }) }}
{% endmacro %}

{% macro only_one_run() %}There is only one run. Give another, or name the column that tells them apart with -c run=.{% endmacro %}

{# Parts that depend on other periods' rows would not equal those of a full run. #}
{% macro check_storable(job) %}
  {% set probes = job.over.predictions %}
  {% set of_own_triples = probes if job.lookups.candidates_from == 'graph' and not job.lookups.is_closed else [] %}
  {% for metric in job.over.catalogue + job.over.metrics + probes | selectattr('beta') | selectattr('weights', 'eq', 'graph') | list + of_own_triples %}
    {{ probe_sql.refuse(metric.name ~ ' depends on the whole of the data, so cannot be kept with --into.') }}
  {% endfor %}
{% endmacro %}
