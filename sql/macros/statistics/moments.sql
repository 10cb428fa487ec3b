{#
  Uncertainty comes from the sums n and d of each unit's numerators and denominators. With
  v = Σn/Σd, a unit's error is e = (n - v·d)/Σd. Sums of products of errors expand into sums of
  products of n and d, so one pass gives them all.
#}
{% macro moments(job) %}
  {% set keys = job.carried_keys + ['unit'] %}
  {% set rows = probe_sql.wide_parts(job, ['hits', 'shown']) %}
  {% if rows %}
unit_totals AS (
  SELECT
    {{ probe_sql.carry('q', keys) }}
    {{ probe_sql.part_sums(job) }}
  FROM queries AS q
  WHERE q.counted > 0
  {{ probe_sql.group_by('q', keys) }}
),
  {% endif %}
unit_parts AS (
  {% if rows %}
  SELECT
    {{ probe_sql.carry('t', keys) }}
    m.metric_no AS metric_no,
    {{ probe_sql.long_parts(rows) }}
  FROM unit_totals AS t
  CROSS JOIN metrics AS m
  WHERE m.metric_no IN ({{ rows | map(attribute='no') | join(', ') }})
  {% endif %}
  {% if job.probes %}
  {{ 'UNION ALL' if rows else '' }}
  SELECT {{ probe_sql.carry('t', keys + ['metric_no', 'numerator', 'denominator']) }}{{ probe_sql.double('t.n') }} AS n
  FROM probe_totals AS t
  {% endif %}
),
  {% set of_unit = probe_sql.over('u', probe_sql.compared_keys(job) + ['unit', 'metric_no']) %}
  {% if job.compares %}
-- Each unit, beside the same unit of the baseline.
paired_units AS (
  SELECT
    {{ probe_sql.carry('u', job.carried_keys + ['metric_no', 'numerator', 'denominator', 'n']) }}
    {% for part in ['numerator', 'denominator'] %}
    MAX(CASE WHEN u.is_baseline = 1 THEN u.{{ part }} END) {{ of_unit }} AS baseline_{{ part }},
    {% endfor %}
    {{ probe_sql.flag('ROW_NUMBER() %s = 1' | format(probe_sql.over('u', job.run_keys + ['unit', 'metric_no'], 'u.n')))
      if probe_sql.compared_keys(job) else 1 }} AS is_first,
  FROM (SELECT u.*, {{ probe_sql.is_baseline(job, 'u') }} AS is_baseline FROM unit_parts AS u WHERE u.n > 0) AS u
),
  {% endif %}
  {% set gain = '(%s - %s)' | format(probe_sql.ratio('u.numerator', 'u.denominator'), probe_sql.ratio('u.baseline_numerator', 'u.baseline_denominator'))
    ~ ' * ' ~ probe_sql.for_metrics(job, 'u', 'lower_is_better', -1, 1) %}
moments AS (
  SELECT
    {{ probe_sql.carry('u', job.carried_keys + ['metric_no']) }}
    COUNT(*) AS units,
    {% for name, (first, second) in probe_sql.products(job).items() %}
    {{ probe_sql.total('u.%s * u.%s' | format(first, second)) }} AS {{ name }},
    {% endfor %}
    {% if job.compares %}
    SUM(u.is_first) AS first_units,
    COUNT(u.baseline_denominator) AS shared,
    COUNT(CASE WHEN {{ gain }} > 1e-12 THEN 1 END) AS wins,
    COUNT(CASE WHEN {{ gain }} < -1e-12 THEN 1 END) AS losses,
    {% endif %}
  FROM {{ 'paired_units' if job.compares else 'unit_parts' }} AS u
  WHERE u.n > 0
  {{ probe_sql.group_by('u', job.carried_keys + ['metric_no']) }}
),
{% endmacro %}

{% macro products(job) %}
  {% set n, d = 'numerator', 'denominator' %}
  {{ return(dict({'nn': (n, n), 'nd': (n, d), 'dd': (d, d)}, **({} if not job.compares else {
    'n_bn': (n, 'baseline_' ~ n), 'n_bd': (n, 'baseline_' ~ d), 'd_bn': (d, 'baseline_' ~ n), 'd_bd': (d, 'baseline_' ~ d),
  }))) }}
{% endmacro %}

{% macro moment_columns(job) %}
  {{ return(['units'] + probe_sql.products(job) | list + ['first_units', 'shared', 'wins', 'losses'] * job.compares) }}
{% endmacro %}

{# Σ e·e' over the units, from the four sums of products. `first` and `second` are prefixes of columns of p. #}
{% macro error_products(first, second, sums) %}
  {% set v, w = probe_sql.ratio(first ~ 'numerator', first ~ 'denominator'), probe_sql.ratio(second ~ 'numerator', second ~ 'denominator') %}
  {{ return(probe_sql.ratio('%s - %s * %s - %s * %s + %s * %s * %s' | format(sums[0], w, sums[1], v, sums[2], v, w, sums[3]),
    '%sdenominator * %sdenominator' | format(first, second))) }}
{% endmacro %}

{% macro squared_errors(prefix) %}
  {{ return(probe_sql.error_products(prefix, prefix, [prefix ~ 'nn', prefix ~ 'nd', prefix ~ 'nd', prefix ~ 'dd'])) }}
{% endmacro %}

{# What is left of a sum of squares after its terms have all but cancelled is rounding. #}
{% macro standard_error(squares, units) %}
  {% set size = probe_sql.ratio('p.nn', 'p.denominator * p.denominator') %}
  {{ return('CASE WHEN %s < 2 THEN NULL WHEN %s <= 1e-14 * %s THEN 0\n    ELSE SQRT((%s) * %s) END' | format(
    units, squares, size, squares, probe_sql.ratio(units, units ~ ' - 1'))) }}
{% endmacro %}
