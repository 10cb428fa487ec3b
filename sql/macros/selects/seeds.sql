{# --seed-column: each seed was scored as a run of its own. This is their mean and spread. #}
{% macro select_over_seeds(job) %}
  {% set keys, value = job.key.result | reject('eq', 'seed') | list, probe_sql.value_of(job.metrics) %}
  {% call probe_sql.step(job, 'seed_means', 'The mean and the spread over the seeds.') %}
  SELECT
    {{ probe_sql.carry('p', keys + ['metric_no', 'metric']) }}
    {% for name in ['run_name'] + job.summary.spans | list %}
    MAX(p.{{ name }}) AS {{ name }},
    {% endfor %}
    {% for name in ['n'] + job.audit.counts %}
    SUM(p.{{ name }}) AS {{ name }},
    {% endfor %}
    AVG({{ value }}) AS mean,
    CASE WHEN COUNT({{ value }}) > 1 THEN {{ probe_sql.spell('deviation', value) }} END AS sd,
    COUNT({{ value }}) AS seeds{{ probe_sql.evidence('MIN(p.problem) AS problem') if job.checks }}
  FROM parts AS p
  GROUP BY {{ probe_sql.columns_of('p', keys + ['metric_no', 'metric']) }}
  {% endcall %}
  {% set error %}p.sd / NULLIF(SQRT({{ probe_sql.double('p.seeds') }}), 0){% endset %}
  {% if job.options.ci %}
    {% set relative = probe_sql.for_metrics(job.metrics, 'exponential', error ~ ' / NULLIF(p.mean, 0)', error) %}
    {% do probe_sql.interval_step(job, 'seed_means', probe_sql.unless_refused(job, relative), 'p.seeds - 1') %}
  {% endif %}
  {% set more %}
    {{ probe_sql.select_counts(job, ['skipped']) }}
    {% if job.options.ci %}
    {{ probe_sql.unless_refused(job, error) }} AS se,
    {{ probe_sql.bigint('p.seeds - 1') }} AS df,
    {{ probe_sql.bounds(job, 'p.mean', 'p.mean') }}
    {% endif %}
    {{ probe_sql.select_counts(job, job.audit.counts | reject('eq', 'skipped')) }}
    {{ probe_sql.select_summary(job) }}
    {{ 'p.problem AS problem' if job.checks }}
  {% endset %}
SELECT p.run_name AS run, {{ probe_sql.select_keys(job) }}
    {{ probe_sql.unless_refused(job, 'p.mean') }} AS value,
    {{ probe_sql.bigint('p.n') }} AS n,
    {{ probe_sql.unless_refused(job, 'p.sd') }} AS sd,
    {{ probe_sql.bigint('p.seeds') }} AS seeds{{ probe_sql.more(more) }}
FROM {{ 'intervals' if job.options.ci else 'seed_means' }} AS p
ORDER BY {{ probe_sql.result_order(job, keys) }}
{% endmacro %}
