{#
  A t-test that may be looked at again and again. Its evidence is the likelihood of t under a normal mixture of
  standardised effects, over that under no effect. With no effect, the chance that this ever reaches 1/p is at most p.
  The mixture is fixed before any data are seen. tests/test_sequential.py integrates it with SciPy.
#}

{# The mixture's precision, in units. This share of the planned size makes the interval narrowest there. #}
{% macro prior_units(job) %}{{ return(probe_sql.double(probe_sql.number((job.options.planned_units or 2000) / 8.212))) }}{% endmacro %}

{# From a row p with `freedom`, which is one less than its units. #}
{% macro prior_share(job) %}({{ probe_sql.prior_units(job) }} / ({{ probe_sql.prior_units(job) }} + p.freedom + 1)){% endmacro %}

{# The t at which the evidence is 20. With few units there is none, however alike they are. #}
{% macro sequential_quantile(job) -%}
  {%- set share = probe_sql.prior_share(job) -%}
  {%- set root %}POWER({{ probe_sql.number(0.0025) }} * {{ share }}, 1 / (p.freedom + 1)){% endset -%}
  CASE WHEN {{ root }} > {{ share }}
      THEN SQRT(p.freedom * (1 - {{ root }})
        / ({{ root }} - {{ share }}))
    END
{%- endmacro %}

{% macro sequential_chances(job) %}
  {% set share = probe_sql.prior_share(job) %}
  {% call probe_sql.step(job, 'chances', 'A p-value that holds at every look: one over the evidence against no effect.') %}
  SELECT p.*, CASE WHEN p.log_evidence <= 0 THEN 1 ELSE {{ probe_sql.exp('0 - p.log_evidence') }} END AS p_value
  FROM (
    SELECT p.*, CASE
        WHEN p.std_error IS NULL THEN NULL
        WHEN ABS(p.effect) < 1e-13 THEN 0
        ELSE (LN({{ share }}) + (p.freedom + 1) * LN((p.freedom * POWER(p.std_error, 2) + POWER(p.effect, 2))
          / (p.freedom * POWER(p.std_error, 2) + {{ share }} * POWER(p.effect, 2)))) / 2
      END AS log_evidence,
      {{ probe_sql.comparisons(job) }}
    FROM intervals AS p
  ) AS p
  {% endcall %}
{% endmacro %}
