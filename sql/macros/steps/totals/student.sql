{# Student's t distribution, which no engine has. tests/test_student.py checks it against SciPy. #}

{#
  The multiple of a standard error that is half of a 95% interval. `df` is a double of at least 1.
  From 10 on it is a polynomial in 1/df, which interpolates the quantile at Chebyshev's points.
#}
{% macro t_quantile(df) -%}
  {%- set first = [12.706204736174694, 4.302652729749462, 3.1824463052837078, 2.7764451051977934, 2.5705818356363146,
    2.4469118511449786, 2.364624251592784, 2.306004135204166, 2.262157162798205] -%}
  {%- set terms = [1.959963984540144, 2.372271230182448, 2.822498641386728, 2.555847432933689, 1.5896351016131405,
    0.7302906126938069, 0.6676879564793126, -0.23523170966655016] -%}
  CASE
  {%- for quantile in first %}
      WHEN {{ df }} = {{ loop.index }} THEN {{ probe_sql.number(quantile) }}
  {%- endfor %}
      ELSE {{ probe_sql.number(terms[0]) }}
  {%- for term in terms[1:] %}
        + {{ probe_sql.number(term) }} * POWER({{ df }}, -{{ loop.index }})
  {%- endfor %}
    END
{%- endmacro %}

{# The columns `low` and `high`, around `centre`. An exponential metric has its margin on the scale of the logarithm: around `value`, less `origin`. #}
{% macro bounds(job, centre, value, origin=none) -%}
  {%- set less = ' - ' ~ origin if origin else '' -%}
  {%- set margin = probe_sql.smaller(600, 'p.margin') -%}
  {% for name, sign in [('low', '-'), ('high', '+')] %}
    {{ probe_sql.for_metrics(job.metrics, 'exponential', value ~ ' * EXP(0 ' ~ sign ~ ' ' ~ margin ~ ')' ~ less, centre ~ ' ' ~ sign ~ ' p.margin') }} AS {{ name }},
  {% endfor %}
{%- endmacro %}

{# Adds the step `intervals`: the rows p of `source` with their `margin`, from the SQL of a standard error and of its degrees of freedom. #}
{% macro interval_step(job, source, error, df) %}
  {% call probe_sql.step(job, 'intervals', "Half of each 95% interval, by Student's t" ~ (', widened to hold at every look.' if job.statistics.is_sequential else '.')) %}
  SELECT p.*, p.std_error * p.multiple AS margin
  FROM (
    SELECT p.*, {{ probe_sql.sequential_quantile(job) if job.statistics.is_sequential else probe_sql.t_quantile('p.freedom') }} AS multiple
    FROM (
      SELECT p.*,
        {{ error }} AS std_error,
        CASE WHEN {{ df }} >= 1 THEN {{ probe_sql.double(df) }} END AS freedom
      FROM {{ source }} AS p
    ) AS p
  ) AS p
  {% endcall %}
{% endmacro %}

{# Adds steps that test the `effect` of each row of `intervals`. The last, `adjusted`, has p_value and p_holm. #}
{% macro t_test_steps(job) %}
  {% do probe_sql.sequential_chances(job) if job.statistics.is_sequential else probe_sql.student_chances(job) %}
  {# The totals are a family of their own, as they would be with no slices. #}
  {% set family = probe_sql.partition_by('p', job.summary.total) %}
  {% set in_order = (family ~ ' ORDER BY COALESCE(p.p_value, 2)') | trim %}
  {% call probe_sql.step(job, 'adjusted', "Holm's correction for making all these comparisons.") %}
  SELECT p.*, CASE WHEN p.p_value IS NOT NULL THEN
      MAX({{ probe_sql.smaller('p.scaled', 1) }}) OVER ({{ in_order }} ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
    END AS p_holm
  FROM (SELECT p.*, p.p_value * (p.comparisons + 1 - RANK() OVER ({{ in_order }})) AS scaled FROM chances AS p) AS p
  {% endcall %}
{% endmacro %}

{# How many tests Holm's correction is over. #}
{% macro comparisons(job) %}COUNT(p.std_error) OVER ({{ probe_sql.partition_by('p', job.summary.total) }}) AS comparisons{% endmacro %}

{#
  With t = √df / tan(angle), the two-sided p-value is the share of the area under sin^(df - 1), from 0 to π/2,
  that lies below the angle. Each area is taken from where the curve is e^-26 of its height at the end.
#}
{% macro student_chances(job) %}
  {% set right_angle = probe_sql.number(1.5707963267948966) %}
  {% call probe_sql.step(job, 'angles', 'Each t statistic as an angle, and the spans of angles that hold all but a trace of two areas.') %}
  SELECT p.*,
    p.angle - ASIN(SIN(p.angle) * EXP(-26 / p.freedom)) AS tail_span,
    ACOS(EXP(-26 / p.freedom)) AS whole_span,
    {{ probe_sql.comparisons(job) }}
  FROM (
    SELECT p.*, CASE
        WHEN p.std_error IS NULL THEN NULL
        WHEN ABS(p.effect) < 1e-13 THEN {{ right_angle }}
        ELSE ATAN2(SQRT(p.freedom) * p.std_error, ABS(p.effect))
      END AS angle
    FROM intervals AS p
  ) AS p
  {% endcall %}
  {% call probe_sql.step(job, 'chances', "The two-sided p-value of Student's t: the area under sin^(df - 1) up to the angle, as a share of the whole.") %}
  SELECT p.*, CASE
      WHEN ABS(p.effect) < 1e-13 AND p.angle IS NOT NULL THEN 1
      WHEN SIN(p.angle) < EXP(-640 / p.freedom) THEN 0
      WHEN p.angle IS NOT NULL THEN LEAST(1, {{ probe_sql.sine_area('p.angle', 'p.tail_span') }} / {{ probe_sql.sine_area(right_angle, 'p.whole_span') }})
    END AS p_value
  FROM angles AS p
  {% endcall %}
{% endmacro %}

{# Twice the area under sin^(df - 1) over the `span` that ends at `end`, by the Gauss-Legendre rule of 16 points. #}
{% macro sine_area(end, span) -%}
  {%- set points = [
    (0.0950125098376374, 0.1894506104550686), (0.2816035507792589, 0.1826034150449236), (0.4580167776572274, 0.1691565193950026),
    (0.6178762444026438, 0.1495959888165767), (0.7554044083550030, 0.1246289712555341), (0.8656312023878318, 0.0951585116824926),
    (0.9445750230732326, 0.0622535239386475), (0.9894009349916499, 0.0271524594117542),
  ] -%}
  {%- set terms = [] -%}
  {%- for node, weight in points -%}
    {%- for share in [(1 - node) / 2, (1 + node) / 2] -%}
      {%- do terms.append(probe_sql.number(weight) ~ ' * POWER(SIN(' ~ end ~ ' - ' ~ probe_sql.number(share) ~ ' * ' ~ span ~ '), p.freedom - 1)') -%}
    {%- endfor -%}
  {%- endfor -%}
  {{ probe_sql.double(span ~ ' * (\n        ' ~ terms | join('\n        + ') ~ '\n      )') }}
{%- endmacro %}
