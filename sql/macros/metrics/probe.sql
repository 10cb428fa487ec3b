{# Rank quality with a dial for sharpness (alpha) and one against popularity bias (beta).
   Needs: the number of candidates; for beta above 0, --popularity or a graph #}
{% macro probe(k=none, alpha=1, beta=0, scale=true, weights='graph', missing='zero') %}
  {% do probe_sql.check_range('probe: alpha', alpha, -16, 16) %}
  {% do probe_sql.check_range('probe: beta', beta, 0, 8) %}
  {% do probe_sql.check_choice('probe: scale', scale, [true, false]) %}
  {% do probe_sql.check_choice('probe: weights', weights, ['graph', 'entity']) %}
  {% do probe_sql.check_choice('probe: missing', missing, ['zero', 'best']) %}
  {% if not scale and (alpha < 0 or (alpha == 0 and k is none)) %}
    {{ probe_sql.refuse('probe(scale=false) needs alpha above 0, or alpha=0 with a cutoff; here alpha is ' ~ alpha ~ '.') }}
  {% endif %}
  {# It has no aggregates of its own: steps/probe/grid.sql computes all of a job's cells together, from the formulas below. #}
  {{ return({
    'name': probe_sql.metric_name('probe', k, {
      'alpha': (alpha, 1), 'beta': (beta, 0), 'scale': (scale == true, true), 'weights': (weights, 'graph'), 'missing': (missing, 'zero'),
    }, shown=['alpha', 'beta']),
    'k': k, 'over': 'predictions', 'alpha': alpha, 'beta': beta, 'scale': scale == true, 'weights': weights, 'missing': missing,
    'counts_predictions': true,
  }) }}
{% endmacro %}

{#
  PROBE is Σ weight · score / Σ weight over the predictions (Moon, Kang and Ko, arXiv 2606.08921).
  The arguments below are SQL for doubles.
#}

{# The rank transformer: 1 at rank 1 and 0 at the last candidate. Alpha sets how sharply it falls. An empty rank is a miss. #}
{% macro scaled_score(rank, candidates, alpha) -%}
  CASE
        WHEN {{ rank }} IS NULL THEN 0
        WHEN {{ candidates }} = 1 THEN 1
        WHEN ABS({{ alpha }}) >= 1e-4
          THEN (POWER({{ rank }}, -{{ alpha }}) - POWER({{ candidates }}, -{{ alpha }})) / NULLIF(1 - POWER({{ candidates }}, -{{ alpha }}), 0)
        ELSE 1 - {{ probe_sql.fall_near_zero(rank, alpha) }}
          / NULLIF({{ probe_sql.fall_near_zero(candidates, alpha) }}, 0)
      END
{%- endmacro %}

{# 24 · (1 - x^-alpha) / alpha as a series, which is 24 · ln x at alpha = 0. Near there, the subtraction would lose every digit. #}
{% macro fall_near_zero(x, alpha) -%}
  {%- set ln_x = probe_sql.ln(x) -%}
  {{ ln_x }} * (24 - {{ alpha }} * {{ ln_x }} * (12 - {{ alpha }} * {{ ln_x }} * (4 - {{ alpha }} * {{ ln_x }})))
{%- endmacro %}

{% macro unscaled_score(rank, alpha) -%}
  COALESCE(POWER({{ rank }}, -{{ alpha }}), 0)
{%- endmacro %}

{# The popularity weight: how common the target is, by one of the two measures below, to the power of -beta. #}
{% macro rarity(commonness, beta) -%}
  POWER({{ commonness }}, -{{ beta }})
{%- endmacro %}

{% macro item_commonness(popularity) -%}
  1 + COALESCE({{ popularity }}, 0)
{%- endmacro %}

{# The target's degree, times the share of it that is in the relation. Each is smoothed by its smallest non-zero value in the run. #}
{% macro graph_commonness(degree, relation_share, over_run) -%}
  (COALESCE({{ degree }}, 0) + COALESCE(MIN({{ degree }}) {{ over_run }}, 1))
      * (COALESCE({{ relation_share }}, 0) + COALESCE(MIN({{ relation_share }}) {{ over_run }}, 1))
{%- endmacro %}
