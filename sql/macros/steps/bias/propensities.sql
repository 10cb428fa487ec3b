{#
  Propensities p, by a Mantel-Haenszel estimator for all positions at once. Over the moved pairs, let

    A[j, k] = Σ clicks at j × showings at k / exposure

  If a click needs a look, which depends on position alone, then A[j, k] p[k] and A[k, j] p[j] have the same expectation.
  So p solves Σ_k (A[j, k] p[k] - A[k, j] p[j]) = 0 for each j, with p[1] = 1.
#}

{# Ends in `position_pairs`: a row for each two positions that have a propensity, and so always one for the first. #}
{% macro propensity_steps(job) %}
  {% do probe_sql.check_bias(job) %}
  {% do probe_sql.solved_positions(job) %}
  {% set one = probe_sql.double(1) %}
  {% call probe_sql.step(job, 'position_pairs', 'Each two positions whose propensities are known.') %}
  SELECT {{ probe_sql.carry('g', ['position', 'other_position', 'propensity', 'other_propensity']) }}
    {{ probe_sql.bias_problem(job, 'MAX(g.strength) OVER ()', 'MAX(g.unclicked) OVER ()') }} AS problem
  FROM (
    SELECT {{ probe_sql.pick('g', ['position', 'other_position', 'propensity', 'other_propensity', 'strength', 'unclicked']) }}
    FROM solved_positions AS g
    WHERE g.is_linked > 0 AND g.other_is_linked > 0 AND g.position + g.other_position > 2
    UNION ALL
    SELECT {{ probe_sql.bigint(1) }}, {{ probe_sql.bigint(1) }}, {{ one }}, {{ one }}, {{ probe_sql.double('NULL') }}, {{ probe_sql.double('NULL') }}
  ) AS g
  {% endcall %}
{% endmacro %}

{#
  `solved_positions`: a row for each two positions, of each slice that has a moved pair.
    propensity, other_propensity
    is_linked, other_is_linked   clicks lead from the first position to it, and back. If not, the propensity means nothing
    inverse     how far the propensity moves with an error in the other position's equation
    strength    about the number of clicks that a plain count would need to be as precise as the propensity
    pairs, showings, clicks, unclicked   the evidence at the position
#}
{% macro solved_positions(job) %}
  {% do probe_sql.moved_pairs(job) %}
  {% do probe_sql.balance_equations(job) %}
  {% for pivot in probe_sql.bias_positions(job)[1:] %}{% do probe_sql.sweep(job, pivot) %}{% endfor %}
  {% set slices = probe_sql.bias_slices(job) %}
  {% set of_row, of_column = probe_sql.over('g', slices + ['position']), probe_sql.over('g', slices + ['other_position']) %}
  {% set on_diagonal = 'MAX(CASE WHEN g.position = g.other_position THEN ' %}
  {% call probe_sql.step(job, 'solved_rows', 'The first column is now minus the propensities, the first row is above 0 where clicks lead back, and the rest is the inverse.') %}
  SELECT {{ probe_sql.carry('g', slices + ['position', 'other_position'] + probe_sql.swept_along(job)) }}
    CASE WHEN g.position > 1 AND g.other_position > 1 THEN g.entry ELSE 0 END AS inverse,
    MAX(CASE WHEN g.position = 1 THEN 1 WHEN g.other_position = 1 THEN -g.entry END) {{ of_row }} AS propensity,
    MAX(CASE WHEN g.other_position = 1 THEN 1 WHEN g.position = 1 THEN g.entry END) {{ of_column }} AS leads_back
  FROM sweep_{{ job.options.positions }} AS g
  {% endcall %}
  {% set is_linked = probe_sql.flag('g.propensity > 0 AND g.leads_back > 0') %}
  {% call probe_sql.step(job, 'solved_positions', 'What is known of each two positions.') %}
  SELECT {{ probe_sql.carry('g', slices + ['position', 'other_position', 'inverse', 'propensity'] + probe_sql.bias_evidence()) }}
    {{ on_diagonal }}g.propensity END) {{ of_column }} AS other_propensity,
    {{ on_diagonal }}{{ is_linked }} END) {{ of_row }} AS is_linked,
    {{ on_diagonal }}{{ is_linked }} END) {{ of_column }} AS other_is_linked,
    CASE WHEN g.position = g.other_position AND g.propensity > 0 AND g.leads_back > 0 THEN g.propensity / NULLIF(g.inverse{{ ' * g.click_weight' if 'weight' in job.key.logged_amounts }}, 0) END AS strength,
    g.showings - g.clicks AS unclicked
  FROM solved_rows AS g
  {% endcall %}
{% endmacro %}

{# What is known of a position before the equations are solved. #}
{% macro swept_along(job) %}{{ return(probe_sql.bias_evidence() + probe_sql.those({'click_weight': 'weight' in job.key.logged_amounts})) }}{% endmacro %}

{% macro balance_equations(job) %}
  {% set slices, positions = probe_sql.bias_slices(job), probe_sql.bias_positions(job) %}
  {% call probe_sql.step(job, 'first_positions', 'The positions whose bias is estimated.') %}
  SELECT {{ probe_sql.bigint('n.place') }} AS position
  FROM ({{ probe_sql.numbers('place', 1, positions | length).split() | join(' ') }}) AS n
  {% endcall %}
  {% call probe_sql.step(job, 'cross_clicks', "The clicks at each position, times the same pairs' showings at each other.") %}
  SELECT
    {{ probe_sql.carry('m', slices + ['position']) }}
    {% for k in positions %}
    SUM(m.clicks_here * m.shown_{{ k }} / m.exposure) AS cross_{{ k }},
    {% endfor %}
    {% if 'weight' in job.key.logged_amounts %}
    SUM({{ probe_sql.at_position(job, 'm.squares', 'm.position') }}) / NULLIF(SUM(m.clicks_here), 0) AS click_weight,
    {% endif %}
    COUNT(*) AS pairs, SUM(m.shown_here) AS showings, SUM(m.clicks_here) AS clicks
  FROM (
    SELECT m.*, j.position AS position,
      {{ probe_sql.at_position(job, 'm.shown', 'j.position') }} AS shown_here,
      {{ probe_sql.at_position(job, 'm.clicked', 'j.position') }} AS clicks_here
    FROM moved_pairs AS m
    CROSS JOIN first_positions AS j
  ) AS m
  WHERE m.shown_here > 0
  GROUP BY {{ probe_sql.columns_of('m', slices + ['position']) }}
  {% endcall %}
  {% set outflow = 'SUM(g.flow) ' ~ probe_sql.over('g', slices + ['other_position']) %}
  {% call probe_sql.step(job, 'sweep_1', 'The equations as a matrix, with a row here for each entry. Each of its columns adds up to 0.') %}
  SELECT {{ probe_sql.carry('g', slices + ['position', 'other_position'] + probe_sql.swept_along(job)) }}
    CASE WHEN g.position = g.other_position THEN {{ outflow }} ELSE -g.flow END AS entry,
    1e-10 * {{ outflow }} AS rounding
  FROM (
    SELECT {{ probe_sql.carry('c', slices + ['position'] + probe_sql.swept_along(job)) }}k.position AS other_position,
      CASE WHEN c.position = k.position THEN 0 ELSE {{ probe_sql.at_position(job, 'c.cross', 'k.position') }} END AS flow
    FROM cross_clicks AS c
    CROSS JOIN first_positions AS k
  ) AS g
  {% endcall %}
{% endmacro %}

{#
  One step of Gauss-Jordan elimination in place. It names only the step before, and needs no choice of pivot, as the diagonal dominates.
  A pivot that is only rounding is of a position from which no clicks lead back: its row and column become 0.
#}
{% macro sweep(job, pivot) %}
  {% set slices = probe_sql.bias_slices(job) %}
  {# Spark's analyser has a limit of rounds, and spends some on each implicit cast. #}
  {% set in_row, in_column = 'g.position = ' ~ probe_sql.bigint(pivot), 'g.other_position = ' ~ probe_sql.bigint(pivot) %}
  {% call probe_sql.step(job, 'sweep_' ~ pivot, 'Solved for position ' ~ pivot ~ '.') %}
  SELECT {{ probe_sql.carry('g', slices + ['position', 'other_position', 'rounding'] + probe_sql.swept_along(job)) }}
    CASE WHEN {{ in_row }} OR {{ in_column }} THEN 0e0 ELSE g.entry END - COALESCE(
      MAX(CASE WHEN {{ in_row }} THEN -1e0 WHEN {{ in_column }} THEN g.entry END) {{ probe_sql.over('g', slices + ['position']) }}
      * MAX(CASE WHEN {{ in_column }} THEN 1e0 WHEN {{ in_row }} THEN g.entry END) {{ probe_sql.over('g', slices + ['other_position']) }}
      / MAX(CASE WHEN {{ in_row }} AND {{ in_column }} AND g.entry > g.rounding THEN g.entry END) {{ probe_sql.over('g', slices) }}, 0e0) AS entry
  FROM sweep_{{ pivot - 1 }} AS g
  {% endcall %}
{% endmacro %}

{# With less, even the best known propensity could be out by a factor of 2.5. #}
{% macro least_strength() %}{{ return(5) }}{% endmacro %}

{# Why there are no propensities, from the SQL of the greatest `strength` and `unclicked` of the linked positions. #}
{% macro bias_problem(job, strength, unclicked) -%}
  {%- set label = job.sources | map(attribute='label') | join(', ') -%}
  {%- set same = 'the same item for the same text' if job.key.searched else 'the same item' -%}
  {%- set advice = ('Use a log of more requests, or of several rankers, or swap results at random in some lists.' if job.select == 'bias'
    else 'Give --propensities, or use a log in which results move more.')
    ~ (' If positions were random, -c text= compares an item across texts, and in lists that have none.' if job.key.searched else '') -%}
  CASE
      WHEN {{ strength }} IS NULL
        THEN {{ probe_sql.message('{label}: position bias cannot be told from relevance. That needs clicks on {same} both at the first position and at others. {advice}',
          label=label, same=same, advice=advice) }}
      WHEN {{ unclicked }} <= 0
        THEN {{ probe_sql.message('{label}: every item that changed position was clicked each time. Position bias needs the items that were shown and not clicked too.', label=label) }}
      WHEN {{ strength }} < {{ probe_sql.least_strength() }}
        THEN {{ probe_sql.message('{label}: too few clicks are on {same} at several positions to tell position bias from chance. {advice}', label=label, same=same, advice=advice) }}
    END
{%- endmacro %}
