{# What the report shows besides ordinary values. #}

{# The share of the queries whose first hit is after one edge and no later than the next; then of those with none. #}
{% macro rank_bins(edges) %}
  {% set first, bins = probe_sql.first_hit(none), [] %}
  {% for high in edges %}
    {% set low = edges[loop.index0 - 1] if not loop.first else 0 %}
    {% do bins.append(probe_sql.define_metric('bin', none, probe_sql.flag('%s > %d AND %s <= %d' | format(first, low, first, high)),
      parameters={'to': (high, none)})) %}
  {% endfor %}
  {{ return(bins + [probe_sql.define_metric('beyond', none, probe_sql.flag('%s > %d' | format(first, edges[-1])))]) }}
{% endmacro %}

{# The `top` slices with the most queries, each with its share of the metric's weight. #}
{% macro select_top_slices(job, audit) %}
  {% set of_run = probe_sql.over('p', job.result_run_keys + ['metric_no']) %}
SELECT
  p.run_name AS run,
  {{ probe_sql.slice_value(job.slices[0]) }} AS slice,
  p.metric AS metric,
  {{ probe_sql.value_of(job, 'p') }} AS value,
  {{ probe_sql.bigint('p.n') }} AS n,
  p.share AS share,
  {{ probe_sql.bigint('p.slices') }} AS slices,
  p.problem AS problem,
FROM (
  SELECT p.*, MAX(p.place) OVER () AS slices
  FROM (
    SELECT p.*, DENSE_RANK() OVER (ORDER BY p.size DESC, {{ probe_sql.result_order(job, ['slice_1']).replace(', p.metric_no', '') }}) AS place
    FROM (
      SELECT p.*, SUM(p.n) {{ probe_sql.over('p', ['slice_1']) }} AS size, {{ probe_sql.ratio('p.denominator', 'SUM(p.denominator) ' ~ of_run) }} AS share
      FROM parts AS p
    ) AS p
  ) AS p
) AS p
WHERE p.place <= {{ job.top }} OR p.problem IS NOT NULL
ORDER BY {{ probe_sql.result_order(job, ['slice_1'] + job.result_run_keys) }}
{% endmacro %}

{# The rank transformer at each of the job's alphas, among as many candidates as any prediction has. #}
{% macro select_curves(job, audit) %}
  {% set steps = 32 %}
  {% set rank = probe_sql.smaller('ROUND(POWER(n.candidates, %s))' | format(probe_sql.ratio('s.step', steps)), 'n.candidates') %}
SELECT DISTINCT
  r.alpha AS alpha,
  r.position AS position,
  {{ probe_sql.scaled_score('r.position', 'r.candidates', 'r.alpha') }} AS score,
  {{ probe_sql.text('NULL') }} AS problem,
FROM (
  SELECT c.alpha AS alpha, n.candidates AS candidates, {{ rank }} AS position
  FROM (SELECT MAX(p.candidates) AS candidates FROM predictions AS p) AS n
  CROSS JOIN probe_curves AS c
  CROSS JOIN (
  {{ probe_sql.constant_rows(['step'], range(steps + 1) | batch(1) | list) }}
  ) AS s
) AS r
ORDER BY 1, 2
{% endmacro %}
