{# What a run's row and the baseline's have in common. #}
{% macro compared_keys(job) %}{{ return(job.summary.total + job.key.group | reject('in', job.key.run) | list) }}{% endmacro %}

{# The source that --baseline names, and the run in it. With no run, it is the control, or else the first by name. #}
{% macro baseline_of(job) %}
  {% set name = none if job.options.baseline is none else job.options.baseline | string %}
  {% if name is none or not probe_sql.has_named_sources(job) %}{{ return({'source_no': 1, 'run': name}) }}{% endif %}
  {% set found = [] %}
  {% for source in job.sources %}
    {% if name == source.name or name.startswith(source.name ~ '/') %}{% do found.append((source.name | length, loop.index)) %}{% endif %}
  {% endfor %}
  {% if not found %}
    {{ probe_sql.refuse('--baseline ' ~ name ~ ' is none of the runs: ' ~ job.sources | map(attribute='name') | join(', ') ~ '.') }}
  {% endif %}
  {% set length, source_no = found | max %}
  {{ return({'source_no': source_no, 'run': name[length + 1:]}) }}
{% endmacro %}

{% macro control_names() %}
  {{ return(['control', 'control_group', 'ctrl', 'baseline', 'base', 'champion', 'incumbent', 'production', 'prod']) }}
{% endmacro %}

{% macro is_baseline(job, table) -%}
  {%- set baseline = probe_sql.baseline_of(job) -%}
  {%- set in_source = table ~ '.source_no = ' ~ baseline.source_no if 'source_no' in job.key.run else 'TRUE' -%}
  {%- set name = probe_sql.by_bytes(table ~ '.run') -%}
  CASE WHEN {{ in_source }}
  {%- if 'run' in job.key.run and baseline.run %} AND {{ table }}.run = {{ probe_sql.constant(baseline.run) }}
  {%- elif 'run' in job.key.run %} AND {{ table }}.run = COALESCE(
      MIN(CASE WHEN {{ in_source }} AND LOWER({{ table }}.run) IN ('{{ probe_sql.control_names() | join("', '") }}') THEN {{ name }} END) OVER (),
      MIN(CASE WHEN {{ in_source }} THEN {{ name }} END) OVER ())
  {%- endif %} THEN 1 ELSE 0 END
{%- endmacro %}

{# Each run against the baseline, for each slice and metric. #}
{% macro select_comparison(job) %}
  {% set has_moments, is_sequential, wanted = job.statistics.has_moments, job.statistics.is_sequential, job.statistics.wanted_effect %}
  {% set moments = probe_sql.moment_columns(job) if has_moments else [] %}
  {% set of_slice = probe_sql.over('p', probe_sql.varying(job, probe_sql.compared_keys(job) + ['metric_no'])) %}
  {% set of_run = probe_sql.over('p', probe_sql.varying(job, job.key.result_run + ['metric_no'])) %}
  {% set of_metric = probe_sql.over('p', probe_sql.varying(job, job.summary.total + ['metric_no'])) %}
  {% call probe_sql.step(job, 'compared', "Each run's parts, beside the baseline's, which start with b_.") %}
  SELECT
    {{ probe_sql.carry('p', job.key.result + ['run_name', 'metric_no', 'metric', 'mean', 'denominator', 'is_baseline'] + moments
      + job.audit.counts | reject('eq', 'nothing_hit') | list + job.summary.spans | list) }}
    {% for name in ['mean', 'denominator'] + moments[:4] + job.summary.spans | list %}
    MAX(CASE WHEN p.is_baseline = 1 THEN p.{{ name }} END) {{ of_slice }} AS b_{{ name }},
    {% endfor %}
    {% if has_moments %}
    SUM(p.first_units) {{ of_run }} AS run_units,
    SUM(p.shared) {{ of_run }} AS run_shared,
    SUM(p.is_baseline * p.first_units) {{ of_metric }} AS baseline_units,
    {{ probe_sql.units_in_both(job) }} AS units_in_both,
    SUM(CASE WHEN p.metric_no = {{ probe_sql.metric_of_arms(job) }} THEN p.in_others END) {{ probe_sql.over('p', probe_sql.varying(job, job.key.result_run)) }} AS units_in_others,
    {% endif %}
    {% if job.slices %}
    SUM(p.is_baseline) {{ of_metric }} - SUM(p.in_baseline) {{ of_run }} AS slices_lacked,
    {% endif %}
    MAX(CASE WHEN p.is_baseline = 1 THEN p.run_name END) OVER () AS baseline
    {{- probe_sql.evidence(probe_sql.comparison_evidence(job, of_slice)) }}
  FROM (
    SELECT p.*, p.numerator / NULLIF(p.denominator, 0) AS mean{% if job.slices %}, MAX(p.is_baseline) {{ of_slice }} AS in_baseline{% endif %}
    FROM (SELECT p.*, {{ probe_sql.is_baseline(job, 'p') }} AS is_baseline FROM parts AS p) AS p
  ) AS p
  {% endcall %}
  {% do probe_sql.stop_at_problem(job, 'compared') %}

  {% call probe_sql.step(job, 'differences', "Their values; and the sums of the squares of each one's errors, and of their products.") %}
  SELECT
    p.*,
    {% if has_moments %}
    p.units + p.b_units - p.shared AS all_units,
    {{ probe_sql.squared_errors() }} AS own_squares,
    {{ probe_sql.squared_errors('b_') }} AS b_squares,
    COALESCE((p.n_bn - p.b_mean * p.n_bd - p.mean * p.d_bn + p.mean * p.b_mean * p.d_bd) / NULLIF(p.denominator * p.b_denominator, 0), 0) AS products,
    {% endif %}
    {{ probe_sql.value_of(job.metrics, 'p.mean') }} AS run_value,
    {{ probe_sql.value_of(job.metrics, 'p.b_mean') }} AS b_value
  FROM compared AS p
  WHERE p.is_baseline = 0 OR p.is_alone = 1
  {% endcall %}
  {% call probe_sql.step(job, 'contrasts', 'The difference. Equal runs differ by the order in which their queries were added up.') %}
  SELECT p.*, {{ probe_sql.for_metrics(job.metrics, 'exponential', 'p.mean - p.b_mean', 'p.diff') }} AS effect
    {%- if has_moments %},
    p.own_squares + p.b_squares - 2 * p.products + p.unseen AS squares,
    p.b_squares + CASE WHEN p.b_units < p.units THEN p.unseen ELSE 0 END AS base_squares
    {%- endif %}
  FROM (
    SELECT p.*,
      {% if has_moments %}
      CASE WHEN {{ probe_sql.unseen_squares() }} > 0
        {% if not is_sequential %}
        -- One look needs the pooled spread only where one arm is far the larger.
        AND (p.units >= 100 AND p.units > 2 * p.b_units OR p.b_units >= 100 AND p.b_units > 2 * p.units)
        {% endif %}
        THEN {{ probe_sql.unseen_squares() }} ELSE 0
      END AS unseen,
      {% endif %}
      CASE WHEN p.problem IS NULL THEN
        CASE WHEN ABS(p.run_value - p.b_value) < 1e-13 * ABS(p.b_value) THEN 0 ELSE p.run_value - p.b_value END
      END AS diff
    FROM differences AS p
  ) AS p
  {% endcall %}
  {% if has_moments %}
    {% set error %}CASE WHEN p.diff IS NOT NULL AND p.units >= 2 AND p.b_units >= 2 THEN {{ probe_sql.standard_error('p.all_units') }} END{% endset %}
    {% do probe_sql.interval_step(job, 'contrasts', error, 'p.all_units - 1') %}
    {% do probe_sql.t_test_steps(job) %}
    {% do probe_sql.lift_step(job) %}
    {% do probe_sql.needs_step(job, wanted) if wanted %}
  {% endif %}
SELECT p.run_name AS run, p.baseline AS baseline, {{ probe_sql.select_keys(job) }}
    CASE WHEN p.problem IS NULL THEN p.run_value END AS value,
    CASE WHEN p.problem IS NULL THEN p.b_value END AS baseline_value,
    p.diff AS diff,
  {% if has_moments %}
    p.std_error * {{ probe_sql.for_metrics(job.metrics, 'exponential', 'p.b_value', 1) }} AS se,
    {{ probe_sql.bigint('p.all_units - 1') }} AS df,
    {{ probe_sql.bounds(job, 'p.diff', 'p.run_value', 'p.b_value') }}
    p.p_value AS p_value,
    p.p_holm AS p_holm,
    {{ probe_sql.bigint('p.wins') }} AS wins,
    {{ probe_sql.bigint('p.shared - p.wins - p.losses') }} AS ties,
    {{ probe_sql.bigint('p.losses') }} AS losses,
    {{ probe_sql.bigint('p.run_units') }} AS run_units,
    {{ probe_sql.bigint('p.baseline_units') }} AS baseline_units,
    {{ probe_sql.bigint('p.run_shared') }} AS shared_units,
  {% endif %}
  {% if job.slices %}
    {{ probe_sql.bigint('p.slices_lacked') }} AS slices_lacked,
  {% endif %}
    {{ probe_sql.select_counts(job, job.audit.counts) }}
  {% if has_moments %}
    p.lift AS lift,
    p.lift_low AS lift_low,
    p.lift_high AS lift_high,
    {{ probe_sql.smallest_effect(job) }} AS smallest_effect,
    {{ probe_sql.bigint('p.units_in_both') }} AS units_in_both,
    CASE WHEN p.units_in_both IS NOT NULL THEN {{ probe_sql.bigint('p.units_in_others') }} END AS units_in_others,
  {% endif %}
  {% if wanted %}
    CASE WHEN p.needed < {{ probe_sql.largest() }} THEN {{ probe_sql.bigint('FLOOR(p.needed) + 1') }} END AS units_needed,
  {% endif %}
    {{ probe_sql.select_summary(job) }}
    {{ probe_sql.select_summary(job, 'b_') }}
    p.problem AS problem
FROM {{ 'needs' if wanted else 'lifts' if has_moments else 'contrasts' }} AS p
ORDER BY {% if job.options.per_query %}(p.run_value - p.b_value) * {{ probe_sql.for_metrics(job.metrics, 'lower_is_better', -1, 1) }} NULLS LAST, {% endif %}
  {{- probe_sql.result_order(job, job.key.result) }}
{% endmacro %}

{#
  A small arm may have met none of a rare event yet, and so seem to have no spread. This is what the squares of
  a row p lack of those that pool both arms' spread. It is 0 for arms of one size, and so for paired runs.
#}
{% macro unseen_squares() -%}
  (p.units - p.b_units) * (p.own_squares / NULLIF(p.b_units, 0) - p.b_squares / NULLIF(p.units, 0))
{%- endmacro %}

{# The number of the metric by which the arms' units are counted. PROBE on lists has only those with a click. #}
{% macro metric_of_arms(job) %}{{ return((job.metrics | selectattr('over', 'in', ['hits', 'shown']) | list + job.over.predictions)[0].no) }}{% endmacro %}

{#
  The units that a run has in common with the baseline, in any slice, if the two are an experiment's arms. They are
  not if most units gave both the same queries; against a truth that they share, if most of those in common did.
#}
{% macro units_in_both(job) -%}
  {%- set no = probe_sql.metric_of_arms(job) -%}
  {%- set of_run = probe_sql.over('p', probe_sql.varying(job, job.key.result_run)) -%}
  {%- set sums = {} -%}
  {%- for name in ['in_both', 'replayed', 'first_units'] -%}
    {%- do sums.update({name: 'SUM(CASE WHEN p.metric_no = ' ~ no ~ ' THEN p.' ~ name ~ ' END) ' ~ of_run}) -%}
  {%- endfor -%}
  {%- set of_baseline = 'SUM(CASE WHEN p.metric_no = ' ~ no ~ ' THEN p.is_baseline * p.first_units END) ' ~ probe_sql.over('p', job.summary.total) -%}
  CASE
  {%- for units in ([sums.in_both] if job.options.relevance is not none or job.options.get('logged') is not none else [sums.first_units, of_baseline]) %}
      WHEN 2 * {{ sums.replayed }} > {{ units }} THEN NULL
  {%- endfor %}
      ELSE {{ sums.in_both }}
    END
{%- endmacro %}

{% macro comparison_evidence(job, of_slice) %}
    MIN(p.is_baseline) OVER () AS is_alone,
  {% if 'nothing_hit' in job.audit.counts %}
    MAX(p.nothing_hit) OVER () AS nothing_hit,
  {% endif %}
    COALESCE(p.problem, MIN(CASE WHEN p.is_baseline = 1 THEN p.problem END) {{ of_slice }}, MIN(p.problem) {{ probe_sql.over('p', job.summary.total) }}, CASE
      WHEN MAX(p.is_baseline) OVER () = 0
        THEN {{ probe_sql.message('--baseline {name} is none of the runs, which have names like "{MIN(p.run_name) OVER ()}" and "{MAX(p.run_name) OVER ()}".',
          name=job.options.baseline) }}
      WHEN MIN(p.is_baseline) OVER () = 1 THEN {{ probe_sql.constant(probe_sql.only_one_run()) }}
  {% if job.statistics.has_moments and not job.statistics.reads_unit %}
      WHEN p.is_baseline = 0 AND SUM(p.shared) {{ probe_sql.over('p', probe_sql.varying(job, job.key.result_run)) }} = 0
        THEN {{ probe_sql.message('{p.run_name} shares no query with the baseline, so the test depends on what was randomised. Name that unit, as in -c unit=user_id.') }}
  {% endif %}
    END) AS problem,
{% endmacro %}
