{# PROBE's rank transformer and weights (Moon, Kang and Ko, arXiv 2606.08921). Arguments are SQL expressions. #}

{# 1 at rank 1 and 0 at the last candidate; alpha sets how sharply it falls. An empty rank is a miss. #}
{% macro scaled_score(rank, candidates, alpha) -%}
  {%- set r, n, a = probe_sql.double(rank), probe_sql.double(candidates), probe_sql.double(alpha) -%}
  {%- set ln_r, ln_n = probe_sql.ln(rank), probe_sql.ln(candidates) -%}
  CASE
      WHEN ({{ rank }}) IS NULL THEN 0
      WHEN {{ probe_sql.outside(r, 1, n) }} THEN NULL
      WHEN {{ n }} = 1 THEN 1
      WHEN ABS({{ a }}) < 1e-4
        THEN 1 - {{ probe_sql.ratio(probe_sql.fall_near_zero(ln_r, a), probe_sql.fall_near_zero(ln_n, a)) }}
      ELSE {{ probe_sql.ratio('POWER(%s, -%s) - POWER(%s, -%s)' | format(r, a, n, a), '1 - POWER(%s, -%s)' | format(n, a)) }}
    END
{%- endmacro %}

{# (1 - x^-alpha) / alpha as a series in ln x: near alpha = 0 the subtraction would lose every digit. #}
{% macro fall_near_zero(ln_x, alpha) %}
  {% set t = alpha ~ ' * ' ~ ln_x %}
  {{ return('%s * (24 - %s * (12 - %s * (4 - %s)))' | format(ln_x, t, t, t)) }}
{% endmacro %}

{% macro unscaled_score(rank, alpha=1) -%}
  COALESCE(POWER({{ probe_sql.double(rank) }}, -{{ probe_sql.double(alpha) }}), 0)
{%- endmacro %}

{# Every weight is a measure of how common the target is, to the power of -beta. #}
{% macro rarity(commonness, beta) -%}
  POWER({{ probe_sql.double(commonness) }}, -{{ probe_sql.double(beta) }})
{%- endmacro %}

{% macro item_commonness(popularity) %}{{ return('1 + COALESCE(%s, 0)' | format(popularity)) }}{% endmacro %}

{# Each factor is smoothed by its smallest non-zero value within `window`. #}
{% macro graph_commonness(degree, relation_degree, window) %}
  {% set factors = [] %}
  {% for value in [degree, probe_sql.ratio(relation_degree, degree)] %}
    {% do factors.append('(COALESCE(%s, 0) + COALESCE(MIN(%s) %s, 1))' | format(value, value, window)) %}
  {% endfor %}
  {{ return(factors | join('\n      * ')) }}
{% endmacro %}
