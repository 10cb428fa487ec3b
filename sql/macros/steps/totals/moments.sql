{#
  Uncertainty comes from the sums n and d of each unit's numerators and denominators. With
  v = Σn/Σd, a unit's error is e = (n - v·d)/Σd. Sums of products of errors expand into sums of
  products of n and d, so one pass gives them all. These are its aggregates by name, for one metric's `unit`: see unit_columns.
#}
{% macro moment_sums(job, unit) %}
  {% set n, d, is_sampled = probe_sql.double(unit.numerator), probe_sql.double(unit.denominator), unit.n ~ ' > 0' %}
  {% set products = {'nn': (n, n), 'nd': (n, d), 'dd': (d, d)} %}
  {% set counts = {'units': is_sampled} %}
  {% if job.select == 'comparison' %}
    {% set bn, bd = 'q.baseline_numerator' ~ unit.suffix, 'q.baseline_denominator' ~ unit.suffix %}
    {% set gain %}{{ is_sampled }} AND (COALESCE({{ n }}, 0) / NULLIF({{ d }}, 0) - {{ bn }} / NULLIF({{ bd }}, 0)) * {{ unit.sign }}{% endset %}
    {% do products.update(n_bn=(n, bn), n_bd=(n, bd), d_bn=(d, bn), d_bd=(d, bd)) %}
    {# An arm's size counts the units that a metric leaves out, such as those that were shown nothing. #}
    {% set is_first, mark = 'q.n > 0' ~ (' AND q.nth' ~ unit.suffix ~ ' = 1' if probe_sql.compared_keys(job) else ''), probe_sql.unit_mark(job, unit) %}
    {% do counts.update(
      first_units=is_first, in_both=is_first ~ ' AND q.baseline_mark IS NOT NULL', in_others=is_first ~ ' AND q.has_other_arms > 0',
      replayed=(is_first ~ ' AND ' if mark == 'q.n' else '') ~ mark ~ ' = q.baseline_mark',
      shared=is_sampled ~ ' AND ' ~ bd ~ ' IS NOT NULL', wins=gain ~ ' > 1e-12', losses=gain ~ ' < -1e-12') %}
  {% endif %}
  {% set sums = {} %}
  {% for name, (first, second) in products.items() %}
    {% do sums.update({name ~ unit.suffix: probe_sql.total('CASE WHEN ' ~ is_sampled ~ ' THEN ' ~ first ~ ' * ' ~ second ~ ' END')}) %}
  {% endfor %}
  {% for name, condition in counts.items() %}{% do sums.update({name ~ unit.suffix: 'COUNT(CASE WHEN ' ~ condition ~ ' THEN 1 END)'}) %}{% endfor %}
  {{ return(sums) }}
{% endmacro %}

{% macro moment_columns(job) %}
  {{ return(['units', 'nn', 'nd', 'dd']
    + (['n_bn', 'n_bd', 'd_bn', 'd_bd', 'first_units', 'in_both', 'in_others', 'replayed', 'shared', 'wins', 'losses'] if job.select == 'comparison' else [])) }}
{% endmacro %}

{# Whether `unit_totals` has each unit's `last_query`. #}
{% macro marks_queries(job) %}
  {{ return(job.select == 'comparison' and job.shape == 'rankings' and job.statistics.reads_unit and probe_sql.unit_columns(job) | length > 0) }}
{% endmacro %}

{# What is the same for a unit in two runs that answer the same queries. Ranks and PROBE keep no query, but only their number. #}
{% macro unit_mark(job, unit) %}{{ return('q.last_query' if unit.suffix and probe_sql.marks_queries(job) else 'q.n') }}{% endmacro %}

{# For each metric that is a sum over queries and needs moments: its parts in a row q of `unit_totals`. #}
{% macro unit_columns(job) %}
  {% set units = [] %}
  {% for metric in job.metrics if job.statistics.has_moments and metric.over in ('hits', 'shown') %}
    {% do units.append({'suffix': '_' ~ metric.no, 'sign': -1 if metric.lower_is_better else 1}) %}
    {% for part in ['numerator', 'denominator', 'n'] %}{% do units[-1].update({part: probe_sql.part_of(job, metric, part, 'q')}) %}{% endfor %}
  {% endfor %}
  {{ return(units) }}
{% endmacro %}

{# The step `name` again, with each unit beside the same unit of the baseline. `within` are its further keys. #}
{% macro pair_units(job, name, units, within=[]) %}
  {% set slices = probe_sql.compared_keys(job) %}
  {% do probe_sql.supersede(job, name, 'unpaired_' ~ name) %}
  {% set paired %}
    MAX(CASE WHEN q.is_baseline = 1 AND q.n > 0 THEN {{ probe_sql.unit_mark(job, units[0]) }} END)
      {{ probe_sql.over('q', job.summary.total + ['unit'] + within) }} AS baseline_mark,
    {{ probe_sql.flag(probe_sql.runs_differ(job.key.run, 'CASE WHEN q.is_baseline = 0 AND q.n > 0 THEN q.', ' END',
      probe_sql.over('q', job.summary.total + ['unit'] + within))) }} AS has_other_arms,
    {% for unit in units %}
      {% for part in ['numerator', 'denominator'] %}
    MAX(CASE WHEN q.is_baseline = 1 AND {{ unit.n }} > 0 THEN {{ probe_sql.double('COALESCE(' ~ unit[part] ~ ', 0)') }} END)
      {{ probe_sql.over('q', slices + ['unit'] + within) }} AS baseline_{{ part }}{{ unit.suffix }},
      {% endfor %}
      {% if slices %}
    ROW_NUMBER() OVER ({{ probe_sql.partition_by('q', job.summary.total + job.key.run + ['unit'] + within) }} ORDER BY q.n DESC) AS nth{{ unit.suffix }},
      {% endif %}
    {% endfor %}
  {% endset %}
  {% call probe_sql.step(job, name, 'Each unit, beside the same unit of the baseline.') %}
  SELECT q.*{{ probe_sql.more(paired) }}
  FROM (SELECT q.*, {{ probe_sql.is_baseline(job, 'q') }} AS is_baseline FROM unpaired_{{ name }} AS q) AS q
  {% endcall %}
{% endmacro %}

{# With moments, `probe_totals` has a row for each unit. #}
{% macro probe_moments(job) %}
  {% set keys, unit = job.summary.total + job.key.group + ['metric_no'], {'numerator': 'q.numerator', 'denominator': 'q.denominator', 'n': 'q.n', 'suffix': '', 'sign': 1} %}
  {% do probe_sql.pair_units(job, 'probe_totals', [unit], probe_sql.those({'metric_no': job.over.predictions[1:]})) if job.select == 'comparison' %}
  {% do probe_sql.supersede(job, 'probe_totals', 'probe_units') %}
  {% call probe_sql.step(job, 'probe_totals', "The sums of the units' parts, and of their products.") %}
  SELECT
    {{ probe_sql.carry('q', keys) }}
    {% for name, sql in probe_sql.moment_sums(job, unit).items() %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    {% for name in ['numerator', 'denominator'] + job.audit.probe_notes %}
    {{ probe_sql.total('q.' ~ name) }} AS {{ name }},
    {% endfor %}
    SUM(q.n) AS n{{ probe_sql.evidence('MIN(q.problem) AS problem') if probe_sql.checks_predictions(job) }}
  FROM probe_units AS q
  GROUP BY {{ probe_sql.columns_of('q', keys) }}
  {% endcall %}
{% endmacro %}

{# Σ e² over the units, from a row p with a mean. `of` is the prefix of the baseline's columns, for its errors. #}
{% macro squared_errors(of='') -%}
  (p.{{ of }}nn - 2 * p.{{ of }}mean * p.{{ of }}nd + p.{{ of }}mean * p.{{ of }}mean * p.{{ of }}dd) / NULLIF(p.{{ of }}denominator * p.{{ of }}denominator, 0)
{%- endmacro %}

{# From a row p with `squares`. What is left of them after their terms have all but cancelled is rounding. #}
{% macro standard_error(units) -%}
  CASE
      WHEN {{ units }} < 2 THEN NULL
      WHEN p.squares <= 1e-14 * p.nn / NULLIF(p.denominator * p.denominator, 0) THEN 0
      ELSE SQRT(p.squares * {{ units }} / NULLIF({{ units }} - 1, 0))
    END
{%- endmacro %}
