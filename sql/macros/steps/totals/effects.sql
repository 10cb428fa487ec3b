{# How large a difference is, and how large it must be to be found. These steps follow `adjusted`, and read its `multiple` of a standard error. #}

{# --effect, as its `size` and whether that is a share of the baseline. #}
{% macro wanted_effect(options, metrics) %}
  {% if options.effect is none %}{{ return(none) }}{% endif %}
  {% set text = options.effect | string | trim %}
  {% set is_relative = text.endswith('%') %}
  {% set size = (text[:-1] if is_relative else text) | float(0) %}
  {% if not 1e-12 <= size <= probe_sql.largest() %}
    {{ probe_sql.refuse('--effect is a difference above 0, such as 0.01, or a share of the baseline, such as 2%, not "' ~ options.effect ~ '".') }}
  {% endif %}
  {% for metric in metrics if size >= 1 and not is_relative and probe_sql.is_at_most_1(metric) %}
    {{ probe_sql.refuse('--effect ' ~ text ~ ' is a difference, and ' ~ metric.name ~ ' is at most 1. For a share of the baseline, write --effect ' ~ text ~ '%.') }}
  {% endfor %}
  {{ return({'size': size * 0.01 if is_relative else size, 'is_relative': is_relative}) }}
{% endmacro %}

{# Of the true value, which an estimate under --logged may pass. Nothing is known of a user's own metric. #}
{% macro is_at_most_1(metric) %}
  {{ return(metric.over == 'predictions' or metric.get('is_built_in') and (not metric.unbounded or metric.name.startswith(('mrr', 'hit_rate')))) }}
{% endmacro %}

{% macro is_never_negative(metric) %}{{ return(metric.over == 'predictions' or metric.get('is_built_in') and metric.name != 'amri') }}{% endmacro %}

{# The normal quantile of a power of 80%. #}
{% macro power_quantile() %}{{ return(probe_sql.number(0.8416212335729143)) }}{% endmacro %}

{# Fieller's interval: the lifts L for which the same test finds no difference between diff and L times the baseline. #}
{% macro lift_step(job) %}
  {% set margin, floored = probe_sql.smaller(600, 'p.margin'), [] %}
  {% for metric in job.metrics if probe_sql.is_never_negative(metric) %}{% do floored.append(metric.no) %}{% endfor %}
  {% call probe_sql.step(job, 'lifts', "The difference as a share of the baseline, with Fieller's bounds. There are none if the baseline may be 0.") %}
  SELECT p.*,
    {% for name, sign in [('lift_low', '-'), ('lift_high', '+')] %}
      {% set scaled %}p.lift - p.joint_spread {{ sign }} SQRT(ABS(p.reach)){% endset %}
      {% set bound -%}
    CASE
        {% if floored and loop.first %}
      -- A metric that is never negative can lose no more than all of it.
      WHEN p.metric_no IN ({{ floored | join(', ') }}) AND p.b_spread < 1 AND p.lift >= -1 AND {{ scaled }} < p.b_spread - 1 THEN -1
        {% endif %}
      WHEN p.b_spread < 1 THEN ({{ scaled }}) / (1 - p.b_spread)
    END
      {%- endset %}
    {{ probe_sql.for_metrics(job.metrics, 'exponential', '(1 + p.lift) * EXP(0 ' ~ sign ~ ' ' ~ margin ~ ') - 1', bound) }} AS {{ name }}{{ ',' if loop.first }}
    {% endfor %}
  FROM (
    SELECT p.*, p.spread * (1 - p.b_spread) + p.joint_spread * (p.joint_spread - 2 * p.lift) + p.lift * p.lift * p.b_spread AS reach
    FROM (
      -- Variances and the covariance of diff and the baseline, as squared margins over the squared baseline.
      SELECT p.*,
        p.diff / ABS(p.base) AS lift,
        POWER(p.margin / p.base, 2) AS spread,
        p.base_squares * POWER(p.multiple / p.base, 2) * p.all_units / p.freedom AS b_spread,
        CASE WHEN p.margin = 0 THEN 0 ELSE p.products - p.base_squares END
          * p.multiple * p.multiple / (p.base * ABS(p.base)) * p.all_units / p.freedom AS joint_spread
      FROM (SELECT p.*, CASE WHEN ABS(p.b_value) >= 1e-13 AND p.diff IS NOT NULL THEN p.b_value END AS base FROM adjusted AS p) AS p
    ) AS p
  ) AS p
  {% endcall %}
{% endmacro %}

{#
  The true difference that the test finds 80% of the time, by the normal approximation to the noncentral t.
  Units that are all alike say nothing of it. For an exponential metric it is a rise, which is harder to find than a fall.
#}
{% macro smallest_effect(job) -%}
  {%- set size -%}
    NULLIF(p.std_error, 0) * (p.multiple * (1 - 1 / (4 * p.freedom)) + {{ probe_sql.power_quantile() }} * SQRT(1 + p.multiple * p.multiple / (2 * p.freedom)))
  {%- endset -%}
  {{ probe_sql.for_metrics(job.metrics, 'exponential', 'p.b_value * (EXP(' ~ probe_sql.smaller(600, size) ~ ') - 1)', size) }}
{%- endmacro %}

{# Adds `needs`: the rows of `lifts`, with the units of both runs together at which the `wanted` effect would be the smallest. #}
{% macro needs_step(job, wanted) %}
  {% set size, z = probe_sql.double(probe_sql.number(wanted.size)), probe_sql.power_quantile() %}
  {% set share %}{{ size }}{% if not wanted.is_relative %} / p.base{% endif %}{% endset %}
  {% set effect = probe_sql.for_metrics(job.metrics, 'exponential', 'LN(1 + ' ~ share ~ ')', size ~ (' * p.base' if wanted.is_relative else '')) %}
  {% set rows %}
    SELECT p.*, p.all_units * POWER(NULLIF(p.std_error, 0) / NULLIF({{ effect }}, 0), 2) AS noise FROM lifts AS p
  {% endset %}
  {% call probe_sql.step(job, 'needs', "The units that --effect needs. The noise is one unit's variance over the squared effect.") %}
  {% if job.statistics.is_sequential %}
  {{ probe_sql.sequential_needs(job, rows) }}
  {% else %}
  SELECT p.*, p.noise * POWER({{ probe_sql.number(1.959963984540054) }} + {{ z }}, 2) + 2 AS needed
  FROM ({{ rows | trim }}) AS p
  {% endif %}
  {% endcall %}
{% endmacro %}

{#
  The sequential margin depends on the units, n, that are sought. With g prior units and h = ln(400·(1 + n/g)), they solve
  n²/(n + g) = noise·(√h + z·√(n/(n + g)))² + h. The right side varies slowly, so a guess at it is refined twice.
#}
{% macro sequential_needs(job, rows) %}
  {% set prior, found = probe_sql.prior_units(job), namespace(sql='SELECT p.*, 16 * p.noise + 7 AS side_0 FROM (' ~ rows | trim ~ ') AS p') %}
  {% for round in range(3) %}
    {% set n = 'needed' if loop.last else 'needed_' ~ round %}
    {% set solved %}
  SELECT p.*, p.side_{{ round }} * (1 + SQRT(1 + 4 * {{ prior }} / p.side_{{ round }})) / 2 AS {{ n }}
  FROM ({{ found.sql }}) AS p
    {%- endset %}
    {% if loop.last %}{{ return(solved) }}{% endif %}
    {% set height %}LN(400 + 400 * p.{{ n }} / {{ prior }}){% endset %}
    {% set refined %}
  SELECT p.*, p.noise * POWER(SQRT({{ height }}) + {{ probe_sql.power_quantile() }} / SQRT(1 + {{ prior }} / p.{{ n }}), 2)
    + {{ height }} AS side_{{ round + 1 }}
  FROM ({{ solved }}) AS p
    {%- endset %}
    {% set found.sql = refined %}
  {% endfor %}
{% endmacro %}
