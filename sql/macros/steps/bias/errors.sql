{#
  `propensity_errors`: a row for each position, with the `variance` of its propensity's logarithm.

  A click on a pair at k moves the propensity by (inverse[k] × looks - pull) / exposure. There are two ways to add that up.
  By pair allows for pairs whose bias differs, but finds nothing where a few pairs are all the evidence.
  By click holds there too, if the bias is the same for all. The variance is the larger of the two.
#}
{% macro propensity_errors(job) %}
  {% set slices, evidence = probe_sql.bias_slices(job), probe_sql.bias_evidence() %}
  {% set facts = ['propensity', 'is_linked', 'strength'] + evidence %}
  {% call probe_sql.step(job, 'inverse_rows', 'A row for each position, with its row of the inverse and all the propensities.') %}
  SELECT
    {{ probe_sql.carry('g', slices + ['position']) }}
    {% for k in probe_sql.bias_positions(job) %}
    SUM(CASE WHEN g.other_position = {{ k }} THEN g.inverse ELSE 0 END) AS inverse_{{ k }}, COALESCE(MAX(CASE WHEN g.other_position = {{ k }} THEN g.other_propensity END), 0) AS p_{{ k }},
    {% endfor %}
    {% for name in facts %}
    MAX(g.{{ name }}) AS {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM solved_positions AS g
  GROUP BY {{ probe_sql.columns_of('g', slices + ['position']) }}
  {% endcall %}
  {% set of_click = 'CASE WHEN m.clicked_# > 0 THEN m.clicked_# * ' ~ probe_sql.surprise('m.p_#', 'm.clicks', 'm.looks')
    ~ ' * (m.inverse_# * m.looks - m.pull) * (m.inverse_# * m.looks - m.pull) ELSE 0 END\n       ' %}
  {% call probe_sql.step(job, 'propensity_errors', "The variance of each propensity's logarithm.") %}
  SELECT {{ probe_sql.carry('e', slices + ['position'] + facts) }}
    CASE WHEN e.by_pair > e.by_click THEN e.by_pair ELSE e.by_click END / NULLIF(e.propensity * e.propensity, 0) AS variance
  FROM (
    SELECT
      {{ probe_sql.carry('m', slices + ['position']) }}
    {% for name in facts %}
      MAX(m.{{ 'clicks_here' if name == 'clicks' else name }}) AS {{ name }},
    {% endfor %}
      SUM((m.push * m.looks - m.pull * m.clicks) * (m.push * m.looks - m.pull * m.clicks) / (m.exposure * m.exposure)) AS by_pair,
      SUM({{ probe_sql.over_positions(job, of_click) }} / (m.exposure * m.exposure)) AS by_click
    FROM (
      SELECT m.*, {{ probe_sql.carry('g', ['position'] + facts | reject('eq', 'clicks') | list) }}g.clicks AS clicks_here,
        {% for k in probe_sql.bias_positions(job) %}{{ probe_sql.carry('g', ['inverse_' ~ k, 'p_' ~ k]) }}{% endfor %}
        {{ probe_sql.over_positions(job, 'm.shown_# * g.p_#') }} AS looks,
        {{ probe_sql.over_positions(job, 'm.clicked_# * g.inverse_#') }} AS push,
        {{ probe_sql.over_positions(job, 'm.shown_# * g.p_# * g.inverse_#') }} AS pull
      FROM moved_pairs AS m
      {% if slices %}JOIN inverse_rows AS g ON {{ probe_sql.same('g', 'm', slices) }}{% else %}CROSS JOIN inverse_rows AS g{% endif %}
    ) AS m
    GROUP BY {{ probe_sql.columns_of('m', slices + ['position']) }}
  ) AS e
  {% endcall %}
{% endmacro %}

{# 1 less the chance of a click, going by its pair's other showings. Summed over the clicks, it estimates their variance. #}
{% macro surprise(propensity, clicks, looks) -%}
  CASE WHEN {{ clicks }} > 1 AND {{ looks }} > {{ propensity }} THEN 1 - {{ propensity }} * ({{ clicks }} - 1) / ({{ looks }} - {{ propensity }}) ELSE 1 END
{%- endmacro %}
