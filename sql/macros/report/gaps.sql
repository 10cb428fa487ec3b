{# The queries that most often find nothing, and those whose first hit is most often below the top k. #}
{% macro gap_metrics(k) %}
  {% set first = probe_sql.first_hit(none) %}
  {{ return([probe_sql.hit_rate(), probe_sql.define_metric('ranked_low', none, probe_sql.flag('%s > %s' | format(first, probe_sql.hit_rate(k).k)))]) }}
{% endmacro %}

{% macro select_gaps(job, audit) %}
  {% set query = probe_sql.text('p.query_id' if job.per_query else 'p.slice_1') %}
  {% set by_text = probe_sql.spell('byte_order', 'g.query') %}
gaps AS (
  SELECT
    {{ probe_sql.carry('p', job.result_run_keys + ['run_name']) }}
    {{ query }} AS query,
    SUM(CASE WHEN p.metric_no = 1 THEN p.n END) AS n,
    SUM(CASE WHEN p.metric_no = 1 THEN p.denominator - p.numerator END) AS found_nothing,
    SUM(CASE WHEN p.metric_no = 2 THEN p.numerator END) AS ranked_low,
    MIN(p.problem) AS problem,
  FROM parts AS p
  {{ probe_sql.group_by('p', job.result_run_keys + ['run_name', 'query_id' if job.per_query else 'slice_1']) }}
),
SELECT
  g.run_name AS run,
  g.query AS query,
  {% for name in ['n', 'found_nothing', 'ranked_low'] %}
  {{ probe_sql.bigint('g.' ~ name) }} AS {{ name }},
  {% endfor %}
  g.problem AS problem,
FROM (
  SELECT
    g.*,
    {% for name in ['found_nothing', 'ranked_low'] %}
    ROW_NUMBER() {{ probe_sql.over('g', job.result_run_keys, 'g.%s DESC, %s NULLS LAST' | format(name, by_text)) }} AS {{ name }}_place,
    {% endfor %}
  FROM gaps AS g
) AS g
WHERE g.problem IS NOT NULL
  OR (g.found_nothing > 0 AND g.found_nothing_place <= {{ job.top }}) OR (g.ranked_low > 0 AND g.ranked_low_place <= {{ job.top }})
ORDER BY {{ probe_sql.columns_of('g', job.result_run_keys) }}, g.found_nothing DESC, g.ranked_low DESC, {{ by_text }} NULLS LAST
{% endmacro %}
