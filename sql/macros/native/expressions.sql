{# Expressions for one row, from SQL expressions. An empty rank is a miss; a value out of range stops the statement. #}

{% macro reciprocal_rank(rank) -%}
  {{ probe_sql.in_range([probe_sql.rank_range(rank)], probe_sql.one_over(rank)) }}
{%- endmacro %}

{% macro probe_score(rank, candidates, alpha=1) -%}
  {{ probe_sql.in_range([
    ('(%s) IS NULL OR %s' | format(rank, probe_sql.inside(probe_sql.double(rank), 1, probe_sql.double(candidates))),
      'a rank is not between 1 and its candidates'),
    (probe_sql.inside(probe_sql.double(alpha), -16, 16), 'alpha is not between -16 and 16'),
  ], probe_sql.scaled_score(rank, candidates, alpha)) }}
{%- endmacro %}

{% macro popularity_weight(popularity, beta) -%}
  {{ probe_sql.in_range([
    (probe_sql.inside('COALESCE(%s, 0)' | format(probe_sql.double(popularity)), 0, probe_sql.largest()), 'a popularity is not a count'),
    (probe_sql.inside(probe_sql.double(beta), 0, 8), 'beta is not between 0 and 8'),
  ], probe_sql.rarity(probe_sql.item_commonness(popularity), beta)) }}
{%- endmacro %}

{% macro rank_range(rank) %}
  {{ return(('(%s) IS NULL OR %s' | format(rank, probe_sql.inside(probe_sql.double(rank), 1, probe_sql.largest())),
    'a rank is below 1; if ranks start at 0, add 1')) }}
{% endmacro %}

{% macro in_range(rules, expression) -%}
  CASE
  {%- for condition, complaint in rules %}
    WHEN {{ probe_sql.unless(condition) }}
      THEN {{ probe_sql.spell('fail', probe_sql.literal('probe-sql: ' ~ complaint), probe_sql.unless(condition)) }}
  {%- endfor %}
    ELSE {{ expression }}
  END
{%- endmacro %}
