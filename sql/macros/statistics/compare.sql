{# Each run against the baseline. The arguments are those of `evaluate`, and `baseline`: a run's name; by default, the first. #}
{% macro compare() -%}
  {{ probe_sql.evaluate(compares=true, **kwargs) }}
{%- endmacro %}

{# What a run's row and the baseline's have in common. #}
{% macro compared_keys(job) %}{{ return(job.carried_keys | reject('in', job.run_keys) | list) }}{% endmacro %}

{% macro is_baseline(job, table) %}
  {% set name = job.baseline %}
  {% set found = [] %}
  {% for source in job.sources if name is not none and job.named_sources and (name == source.name or name.startswith(source.name ~ '/')) %}
    {% do found.append(source) %}
  {% endfor %}
  {% set source = found | sort(attribute='name') | last if found else job.sources[0] %}
  {% if name is not none and job.named_sources and not found %}
    {{ probe_sql.refuse('--baseline ' ~ name ~ ' is none of the runs: ' ~ job.sources | map(attribute='name') | join(', ') ~ '.') }}
  {% endif %}
  {% set run = name[source.name | length + 1:] if found else name %}
  {% set in_source = '%s.source_no = %d' | format(table, job.sources.index(source) + 1) if 'source_no' in job.run_keys else 'TRUE' %}
  {% set first_run = 'MIN(CASE WHEN %s THEN %s END) OVER ()' | format(in_source, probe_sql.spell('byte_order', table ~ '.run')) %}
  {{ return(probe_sql.flag(in_source ~ (' AND %s.run = %s' | format(table, probe_sql.literal(run) if run else first_run) if 'run' in job.run_keys else ''))) }}
{% endmacro %}

{% macro select_comparison(job, audit) %}
  {% set counts = (['skipped'] if job.max_bad else []) + audit.counts | list %}
  {% set moments = probe_sql.moment_columns(job) if job.has_moments else [] %}
  {% set of_slice = probe_sql.over('p', probe_sql.compared_keys(job) + ['metric_no']) %}
  {% set of_run = probe_sql.over('p', job.result_run_keys + ['metric_no']) %}
  {% set is_single = 'MIN(p.is_baseline) OVER () = 1' %}
compared AS (
  SELECT
    {{ probe_sql.carry('p', job.result_keys + ['run_name', 'metric_no', 'metric', 'numerator', 'denominator', 'is_baseline'] + moments + counts) }}
    MAX(CASE WHEN p.is_baseline = 1 THEN p.run_name END) OVER () AS baseline,
    {% for name in ['numerator', 'denominator'] + moments[:4] %}
    MAX(CASE WHEN p.is_baseline = 1 THEN p.{{ name }} END) {{ of_slice }} AS b_{{ name }},
    {% endfor %}
    {% if moments %}
    SUM(p.first_units) {{ of_run }} AS run_units,
    SUM(p.shared) {{ of_run }} AS run_shared,
    SUM(p.is_baseline * p.first_units) {{ probe_sql.over('p', ['metric_no']) }} AS baseline_units,
    {% endif %}
    COALESCE(p.problem, MIN(CASE WHEN p.is_baseline = 1 THEN p.problem END) {{ of_slice }}, MIN(p.problem) OVER (), CASE
      WHEN MAX(p.is_baseline) OVER () = 0
        THEN {{ probe_sql.message('--baseline ' ~ probe_sql.plain(job.baseline) ~ ' is none of the runs, which have names like "{}" and "{}".',
          ['MIN(p.run_name) OVER ()', 'MAX(p.run_name) OVER ()']) }}
      WHEN {{ is_single }} THEN 'There is only one run. Give another, or name the column that tells them apart with -c run=.'
      {% if moments and not job.reads_unit %}
      WHEN p.is_baseline = 0 AND SUM(p.shared) {{ probe_sql.over('p', job.result_run_keys) }} = 0
        THEN {{ probe_sql.message('{} shares no query with the baseline, so the test depends on what was randomised. Name that unit, as in -c unit=user_id.', ['p.run_name']) }}
      {% endif %}
    END) AS problem,
    {{ probe_sql.flag(is_single) }} AS is_alone,
  FROM (SELECT p.*, {{ probe_sql.is_baseline(job, 'p') }} AS is_baseline FROM parts AS p) AS p
),
  {% set value, baseline_value = probe_sql.value_of(job, 'p'), probe_sql.value_of(job, 'p', 'b_numerator', 'b_denominator') %}
  {# Equal runs differ by the order in which their queries were added up. #}
  {% set diff = 'CASE WHEN ABS({0} - {1}) < 1e-13 * ABS({1}) THEN 0 ELSE {0} - {1} END'.format(value, baseline_value) %}
  {% set units = '(p.units + p.b_units - p.shared)' %}
  {% set squares = '%s\n      + %s\n      - 2 * COALESCE(%s, 0)' | format(probe_sql.squared_errors('p.'), probe_sql.squared_errors('p.b_'),
    probe_sql.error_products('p.', 'p.b_', ['p.n_bn', 'p.n_bd', 'p.d_bn', 'p.d_bd'])) %}
SELECT
  p.run_name AS run,
  p.baseline AS baseline,
  {{ probe_sql.select_keys(job) }}
  {% for name, sql in [('value', value), ('baseline_value', baseline_value), ('diff', diff)] %}
  CASE WHEN p.problem IS NULL THEN {{ sql }} END AS {{ name }},
  {% endfor %}
  {% if moments %}
  CASE WHEN p.problem IS NULL AND p.units >= 2 AND p.b_units >= 2
    THEN {{ probe_sql.standard_error(squares, units) }} * {{ probe_sql.for_metrics(job, 'p', 'exponential', baseline_value, 1) }}
  END AS se,
  {% for name, sql in [('df', units ~ ' - 1'), ('wins', 'p.wins'), ('ties', 'p.shared - p.wins - p.losses'), ('losses', 'p.losses'),
    ('run_units', 'p.run_units'), ('baseline_units', 'p.baseline_units'), ('shared_units', 'p.run_shared')] %}
  {{ probe_sql.bigint(sql) }} AS {{ name }},
  {% endfor %}
  {% endif %}
  {% for name in counts %}
  {{ probe_sql.bigint('p.' ~ name) }} AS {{ name }},
  {% endfor %}
  p.problem AS problem,
FROM compared AS p
WHERE p.is_baseline = 0 OR p.is_alone = 1
ORDER BY {{ ('(%s - %s) * %s NULLS LAST, ' | format(value, baseline_value, probe_sql.for_metrics(job, 'p', 'lower_is_better', -1, 1)) if job.per_query else '')
  ~ probe_sql.result_order(job, job.result_keys) }}
{% endmacro %}
