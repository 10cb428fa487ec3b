{#
  Intervals and tests under --logged, where the propensities come from the same log. To first order, their error
  moves a numerator by λ·U, where U are the errors of the positions' equations. That adds to its variance

    λ'Vλ + 2 λ·u  =  2 λ·t,  with t = Vλ/2 + u

  V is the covariance of U, and u that of U with the numerator. With a baseline's, the covariance gains λ·t' + λ'·t.
  Both go into `parts`, as more of the sums of products from which every interval and test is made.
#}
{% macro allows_for_propensities(job) %}{{ return(true if job.log and not job.propensities and job.statistics.has_moments else false) }}{% endmacro %}

{% macro allow_for_propensities(job) %}
  {% set keys = job.summary.total + job.key.group + probe_sql.those({'metric_no': job.metrics[1:]}) %}
  {% set log = dict(job.log, steps=[]) %}
  {% do probe_sql.pair_looks(log) %}
  {% do probe_sql.equation_errors(log) %}
  {% do probe_sql.prefix_steps(log.steps, 'log_', ['moved_pairs', 'solved_positions']) %}
  {% do job.steps.extend(log.steps) %}
  {% do probe_sql.click_effects(job) %}
  {% do probe_sql.metric_slopes(job, keys) %}
  {% do probe_sql.allowances(job, keys) %}

  {# A run that scores nothing has no allowance. If it is the baseline, another has been taken for that. #}
  {% set may_mistake = job.select == 'comparison' and 'run' in job.key.run %}
  {% set added = {'nn': 'a.variance', 'n_bn': 'CASE WHEN MAX(p.is_baseline * p.nn) OVER () > 0 THEN a.covariance END' if may_mistake else 'a.covariance'} %}
  {% set columns = probe_sql.supersede(job, 'parts', 'plain_parts') %}
  {% call probe_sql.step(job, 'parts', 'With what the error of the propensities adds.', columns) %}
  SELECT {% for name in columns %}p.{{ name }}{% if name in added %} + COALESCE({{ added[name] }}, 0){% endif %} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}
  FROM {% if may_mistake %}(SELECT p.*, {{ probe_sql.is_baseline(job, 'p') }} AS is_baseline FROM plain_parts AS p){% else %}plain_parts{% endif %} AS p
  {{ 'LEFT' if keys else 'CROSS' }} JOIN allowances AS a
    {%- for name in keys %} {{ 'ON' if loop.first else 'AND' }} {{ probe_sql.slice_key('a', name) }} = {{ probe_sql.slice_key('p', name) }}{% endfor %}
  {% endcall %}
{% endmacro %}

{# Row j of V is `own` on the diagonal, plus cov_1, cov_2... #}
{% macro equation_errors(job) %}
  {% call probe_sql.step(job, 'equation_errors', "The covariance of the errors of the positions' equations.") %}
  SELECT
    m.position AS position, MAX(m.propensity) AS propensity,
    {% for k in probe_sql.bias_positions(job) %}
    MAX(m.inverse_{{ k }}) AS inverse_{{ k }}, SUM((m.surplus * m.looks_{{ k }} - m.looks_here * m.looks * m.spread_{{ k }}) / (m.exposure * m.exposure)) AS cov_{{ k }},
    {% endfor %}
    SUM(m.spread_here * m.looks * m.looks / (m.exposure * m.exposure)) AS own
  FROM (
    SELECT m.*, m.looks_here * {{ probe_sql.over_positions(job, 'm.spread_#') }} - m.spread_here * m.looks AS surplus
    FROM (
      SELECT m.*,
        {{ probe_sql.at_position(job, 'm.looks', 'm.position') }} AS looks_here,
        {{ probe_sql.at_position(job, 'm.spread', 'm.position') }} AS spread_here
      FROM pair_looks AS m
    ) AS m
    WHERE m.looks_here > 0
  ) AS m
  GROUP BY m.position
  {% endcall %}
{% endmacro %}

{% macro metric_slopes(job, keys) %}
  {% set log, positions, sums = job.log, probe_sql.bias_positions(job.log), [] %}
  {% set of_metric = {} %}
  {% for name in ['slope', 'shared'] %}
    {% set column -%}
      {% if job.metrics[1:] %}CASE m.metric_no{% for metric in job.aggregates %} WHEN {{ metric.no }} THEN c.{{ name }}_{{ metric.no }}{% endfor %} END{% else %}c.{{ name }}_1{% endif %}
    {%- endset %}
    {% do of_metric.update({name: column}) %}
  {% endfor %}
  {% set group = keys | reject('in', job.summary.total) | list %}
  {% call probe_sql.step(job, 'metric_slopes', "For each position: each numerator's slope in the propensity's logarithm, and its covariance with the equation's error.") %}
  SELECT
    {{ probe_sql.carry('c', group) }}
    {% for k in positions %}
      {% do sums.extend(['slope_' ~ k, 'shared_' ~ k]) %}
    SUM(CASE WHEN c.position = c.logged_position THEN 0 WHEN c.position = {{ k }} THEN c.slope WHEN c.logged_position = {{ k }} THEN -c.slope ELSE 0 END) AS slope_{{ k }},
    COALESCE(SUM(c.chance * (CASE WHEN c.logged_position = {{ k }} THEN c.looks ELSE 0 END - c.looks_{{ k }})), 0) AS shared_{{ k }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM (
    SELECT {{ probe_sql.carry('c', job.key.group + ['position', 'logged_position']) }}{{ probe_sql.carry('m', probe_sql.those({'metric_no': job.metrics[1:]})) }}
      {% for k in positions %}{{ probe_sql.carry('p', ['looks_' ~ k]) }}{% endfor %}p.looks AS looks,
      {{ of_metric.slope }} AS slope,
      {{ of_metric.shared }} * {{ probe_sql.at_position(log, 'p.surprise', 'c.logged_position') }} / p.exposure AS chance
    FROM click_effects AS c
    LEFT JOIN (SELECT p.* FROM pair_looks AS p WHERE p.position < 2) AS p
      ON {% for name in log.key.searched %}p.{{ name }} = c.{{ name }} AND {% endfor %}{{ probe_sql.as_in_runs(job, 'item', 'p.item_id') }} = c.item_id
    {{ probe_sql.each_metric(job) | trim }}
  ) AS c
  {{ probe_sql.group_by('c', group) }}
  {% endcall %}
  {% do probe_sql.with_total(job, 'metric_slopes', group | reject('in', job.key.group) | list, sums, {}) %}
{% endmacro %}

{% macro allowances(job, keys) %}
  {% set log, compares = job.log, job.select == 'comparison' %}
  {% set of_baseline = probe_sql.over('s', keys | reject('in', job.key.run) | list + ['position']) %}
  {% call probe_sql.step(job, 'sensitivities', "How far each numerator moves with the error of each position's equation.") %}
  SELECT {{ probe_sql.carry('s', keys + ['position']) }}{% if compares %}{{ probe_sql.is_baseline(job, 's') }} AS is_baseline,{% endif %}
    {{ probe_sql.at_position(log, 's.moves', 's.position') }} AS moves,
    ({{ probe_sql.over_positions(log, 's.cov_# * s.moves_#') }} + s.own * {{ probe_sql.at_position(log, 's.moves', 's.position') }}) / 2 + s.shared AS together
  FROM (
    SELECT s.*,
    {% for k in probe_sql.bias_positions(log) %}
      SUM(s.slope * s.inverse_{{ k }}) {{ probe_sql.over('s', keys) }} AS moves_{{ k }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM (
      SELECT {{ probe_sql.carry('s', keys) }}e.*,
        {{ probe_sql.at_position(log, 's.slope', 'e.position') }} / e.propensity AS slope,
        {{ probe_sql.at_position(log, 's.shared', 'e.position') }} AS shared
      FROM metric_slopes AS s
      CROSS JOIN equation_errors AS e
    ) AS s
  ) AS s
  {% endcall %}
  {% call probe_sql.step(job, 'allowances', "What that adds to the numerator's variance" ~ (", and to its covariance with the baseline's." if compares else '.')) %}
  SELECT {{ probe_sql.carry('s', keys) }}2 * SUM(s.moves * s.together) AS variance
    {%- if compares %}, SUM(s.moves * s.b_together + s.b_moves * s.together) AS covariance
  FROM (
    SELECT s.*,
      MAX(CASE WHEN s.is_baseline = 1 THEN s.moves END) {{ of_baseline }} AS b_moves,
      MAX(CASE WHEN s.is_baseline = 1 THEN s.together END) {{ of_baseline }} AS b_together
    FROM sensitivities AS s
  ) AS s
    {% else %}
  FROM sensitivities AS s
    {% endif %}
  {{ probe_sql.group_by('s', keys) }}
  {% endcall %}
{% endmacro %}
