{% macro plan_statistics(job) %}
  {% set over_units = job.compares or (job.ci and not job.by_seed) %}
  {% set has_sums = job.metrics | selectattr('over', 'in', ['hits', 'shown', 'predictions']) | list | length > 0 %}
  {% if job.compares and job.by_seed %}
    {{ probe_sql.refuse('--seed-column does not apply to compare, where the seeds of one query are one unit.') }}
  {% elif job.compares and job.sources | length == 1 and not probe_sql.any_has(job.sources, 'run') %}
    {{ probe_sql.refuse('There is only one run. Give another, or name the column that tells them apart with -c run=.') }}
  {% elif job.by_seed and job.parts %}
    {{ probe_sql.refuse('--parts does not apply with --seed-column: a mean over seeds is no ratio of sums.') }}
  {% elif job.ci and job.per_query and not job.by_seed %}
    {{ probe_sql.refuse('--ci does not apply with --per-query: one query has no interval.') }}
  {% elif over_units and not has_sums and not job.per_query %}
    {{ probe_sql.refuse(job.metrics[0].name ~ ' is no sum over queries, so has no interval and no test.') }}
  {% endif %}
  {% for metric in job.coverages + job.composites if job.watch and job.slices %}
    {{ probe_sql.refuse(metric.name ~ ' is no sum over slices, so cannot be monitored with --by.') }}
  {% endfor %}
  {% set has_moments = true if over_units and not job.per_query else false %}
  {% do job.update({'has_moments': has_moments, 'reads_unit': has_moments and probe_sql.any_has(job.sources, 'unit')}) %}
{% endmacro %}
