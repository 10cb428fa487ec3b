{# --seed-column: each seed was scored as a run of its own. This is their mean and spread. #}
{% macro select_over_seeds(job, audit) %}
  {% set keys = job.result_keys | reject('eq', 'seed') | list %}
  {% set counts = (['skipped'] if job.max_bad else []) + audit.counts | list %}
  {% set value = probe_sql.double(probe_sql.value_of(job, 'p')) %}
seed_means AS (
  SELECT
    {{ probe_sql.carry('p', keys + ['metric_no', 'metric']) }}
    MAX(p.run_name) AS run_name,
    AVG({{ value }}) AS mean,
    CASE WHEN COUNT({{ value }}) > 1 THEN {{ probe_sql.spell('deviation', value) }} END AS sd,
    COUNT({{ value }}) AS seeds,
    {% for name in ['n'] + counts %}
    SUM(p.{{ name }}) AS {{ name }},
    {% endfor %}
    MIN(p.problem) AS problem,
  FROM parts AS p
  {{ probe_sql.group_by('p', keys + ['metric_no', 'metric']) }}
),
SELECT
  p.run_name AS run,
  {{ probe_sql.select_keys(job) }}
  CASE WHEN p.problem IS NULL THEN p.mean END AS value,
  {{ probe_sql.bigint('p.n') }} AS n,
  CASE WHEN p.problem IS NULL THEN p.sd END AS sd,
  {{ probe_sql.bigint('p.seeds') }} AS seeds,
  {% if job.max_bad %}
  {{ probe_sql.bigint('p.skipped') }} AS skipped,
  {% endif %}
  {% if job.ci %}
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.ratio('p.sd', 'SQRT(%s)' | format(probe_sql.double('p.seeds'))) }} END AS se,
  {{ probe_sql.bigint('p.seeds - 1') }} AS df,
  {% endif %}
  {% for name in audit.counts %}
  {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
  p.problem AS problem,
FROM seed_means AS p
ORDER BY {{ probe_sql.result_order(job, keys) }}
{% endmacro %}
