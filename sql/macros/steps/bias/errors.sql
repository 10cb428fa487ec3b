{#
  A click on a pair at position i adds (looks if k is i, less looks_k) / exposure to the error of position k's equation.
  The inverse turns those errors into the propensities'.

  `pair_looks` has each moved pair beside each position:
    looks_1, looks_2...         the pair's showings at a position, times the propensity; `looks` is their sum
    surprise_1, surprise_2...   1 less the chance of a click there, going by the pair's other showings
    spread_1, spread_2...       the variance of its clicks there
    inverse_1, inverse_2...     the position's row of the inverse
#}
{% macro pair_looks(job) %}
  {% set slices, positions, facts = probe_sql.bias_slices(job), probe_sql.bias_positions(job), probe_sql.facts_of_position() %}
  {% set is_weighed = 'weight' in job.key.logged_amounts %}
  {% call probe_sql.step(job, 'inverse_rows', 'A row for each position, with its row of the inverse and all the propensities.') %}
  SELECT
    {{ probe_sql.carry('g', slices + ['position']) }}
    {% for k in positions %}
    SUM(CASE WHEN g.other_position = {{ k }} THEN g.inverse ELSE 0 END) AS inverse_{{ k }}, COALESCE(MAX(CASE WHEN g.other_position = {{ k }} THEN g.other_propensity END), 0) AS p_{{ k }},
    {% endfor %}
    {% for name in facts %}
    MAX(g.{{ name }}) AS {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM solved_positions AS g
  GROUP BY {{ probe_sql.columns_of('g', slices + ['position']) }}
  {% endcall %}
  {% call probe_sql.step(job, 'pair_looks', 'How often each pair was looked at, and how much of its clicks is chance.', keyword=probe_sql.spelling('inlined')) %}
  SELECT m.*,
    {% for k in positions %}
    m.{{ 'squares' if is_weighed else 'clicked' }}_{{ k }} * m.surprise_{{ k }} AS spread_{{ k }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM (
    SELECT m.*,
    {% for k in positions %}
      {% set own = 'm.squares_' ~ k ~ ' / m.clicked_' ~ k if is_weighed else 1 %}
      {% set rest = '(m.looks - m.p_' ~ k ~ (' * ' ~ own if is_weighed else '') ~ ')' %}
      CASE WHEN m.clicked_{{ k }} > 0 THEN 1 - COALESCE(m.p_{{ k }} * (m.pair_clicks - {{ own }}) / CASE WHEN {{ rest }} > 1e-9 * m.looks THEN {{ rest }} END, 0) ELSE 0 END AS surprise_{{ k }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM (
      SELECT m.*, {{ probe_sql.carry('g', ['position'] + facts) }}
    {% for k in positions %}
        {{ probe_sql.carry('g', ['inverse_' ~ k, 'p_' ~ k]) }}m.shown_{{ k }} * g.p_{{ k }} AS looks_{{ k }},
    {% endfor %}
        {{ probe_sql.over_positions(job, 'm.shown_# * g.p_#') }} AS looks
      FROM moved_pairs AS m
      {% if slices %}JOIN inverse_rows AS g ON {{ probe_sql.same('g', 'm', slices) }}{% else %}CROSS JOIN inverse_rows AS g{% endif %}
    ) AS m
  ) AS m
  {% endcall %}
{% endmacro %}

{% macro facts_of_position() %}{{ return(['propensity', 'is_linked', 'strength'] + probe_sql.bias_evidence()) }}{% endmacro %}

{#
  `propensity_errors`: a row for each position, with the `variance` of its propensity's logarithm. There are two ways to add it up.
  By pair allows for pairs whose bias differs, but finds nothing where a few pairs are all the evidence.
  By click holds there too, if the bias is the same for all. The variance is the larger of the two.
#}
{% macro propensity_errors(job) %}
  {% set keys, facts = probe_sql.bias_slices(job) + ['position'], probe_sql.facts_of_position() %}
  {% set of_click = 'm.spread_# * (m.inverse_# * m.looks - m.pull) * (m.inverse_# * m.looks - m.pull)' %}
  {% set of_pair = '(m.push * m.looks - m.pull * m.pair_clicks)' %}
  {% do probe_sql.pair_looks(job) %}
  {% call probe_sql.step(job, 'propensity_errors', "The variance of each propensity's logarithm.") %}
  SELECT {{ probe_sql.carry('e', keys + facts) }}
    CASE WHEN e.by_pair > e.by_click THEN e.by_pair ELSE e.by_click END / NULLIF(e.propensity * e.propensity, 0) AS variance
  FROM (
    SELECT {{ probe_sql.carry('m', keys + facts) }}
      SUM({{ of_pair }} * {{ of_pair }} / (m.exposure * m.exposure)) AS by_pair,
      SUM({{ probe_sql.over_positions(job, of_click) }} / (m.exposure * m.exposure)) AS by_click
    FROM (
      SELECT m.*,
        {{ probe_sql.over_positions(job, 'm.clicked_# * m.inverse_#') }} AS push,
        {{ probe_sql.over_positions(job, 'm.looks_# * m.inverse_#') }} AS pull
      FROM pair_looks AS m
    ) AS m
    GROUP BY {{ probe_sql.columns_of('m', keys + facts) }}
  ) AS e
  {% endcall %}
{% endmacro %}
