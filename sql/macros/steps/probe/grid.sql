{#
  `probe_totals`: the parts of every PROBE metric, from `predictions`. The formulas are in metrics/probe.sql.

  The score depends on (rank, candidates, alpha) and the weight on (commonness, beta). So equal
  predictions are grouped, scored once per curve, grouped by commonness and weighted once per
  beta: a whole grid costs little more than one cell.
#}
{% macro probe_totals(job) %}
  {% set grid = probe_sql.plan_grid(job) %}
  {% do probe_sql.probe_dials(job, grid) %}
  {% do probe_sql.prediction_groups(job, grid) %}
  {% do probe_sql.check_targets(job) if job.checks %}
  {% do probe_sql.weighed_groups(job, grid) if grid.weighed_by %}
  {% do probe_sql.scored_groups(job, grid) %}
  {% do probe_sql.weighted_totals(job, grid) %}
  {% do probe_sql.with_total(job, 'probe_totals', job.key.unit + ['metric_no'],
    ['numerator', 'denominator', 'n'] + job.audit.probe_notes, dict.fromkeys(grid.problem, 'MIN')) %}
{% endmacro %}

{% macro probe_dials(job, grid) %}
  {% call probe_sql.step(job, 'probe_curves', 'Each way of scoring a rank.') %}
  SELECT {{ probe_sql.carry('c', ['curve_no', 'scaled', 'cutoff', 'scores_missed']) }}{{ probe_sql.double('c.alpha') }} AS alpha
  FROM (
  {{ probe_sql.constant_rows(['curve_no', 'alpha', 'scaled', 'cutoff', 'scores_missed'], grid.curves) | indent(2) }}
  ) AS c
  {% endcall %}
  {% call probe_sql.step(job, 'probe_weights', "Each metric's curve, and its way of weighing a target.") %}
  SELECT {{ probe_sql.carry('w', ['metric_no', 'curve_no', 'by_graph']) }}{{ probe_sql.double('w.beta') }} AS beta
  FROM (
  {{ probe_sql.constant_rows(['metric_no', 'curve_no', 'beta', 'by_graph'], grid.weights) | indent(2) }}
  ) AS w
  {% endcall %}
{% endmacro %}

{% macro prediction_groups(job, grid) %}
  {% set alike = grid.group + grid.scored_by + grid.counted_by %}
  {% call probe_sql.step(job, 'prediction_groups', 'Equal predictions, together.', alike + ['n', 'weight']) %}
  SELECT {{ probe_sql.carry('p', alike) }}COUNT(*) AS n, SUM(p.weight) AS weight{{ probe_sql.evidence(probe_sql.group_evidence(job)) if job.checks }}
  FROM predictions AS p
  GROUP BY {{ probe_sql.columns_of('p', alike) }}
  {% endcall %}
{% endmacro %}

{% macro weighed_groups(job, grid) %}
  {% set commonness %}
    {% if 'graph_commonness' in grid.weighed_by %}
    {{ probe_sql.graph_commonness('g.degree', 'g.relation_share', probe_sql.over('g', job.key.run)) }} AS graph_commonness,
    {% endif %}
    {% if 'entity_commonness' in grid.weighed_by %}
    {{ probe_sql.item_commonness('g.popularity' if job.given.popularity else 'g.degree') }} AS entity_commonness,
    {% endif %}
    {% if 'unpopular' in grid.weighed_by %}
    CASE WHEN g.popularity > 0 THEN 0 ELSE 1 END AS unpopular,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'weighed_groups', 'How common their target is.') %}
  SELECT {{ probe_sql.pick('g', grid.group + grid.scored_by + ['n', 'weight'] + grid.problem) }}{{ probe_sql.more(commonness) }}
  FROM prediction_groups AS g
  {% endcall %}
{% endmacro %}

{% macro scored_groups(job, grid) %}
  {% set is_scaled = 'candidates' in grid.scored_by %}
  {% set kept = grid.group + grid.weighed_by + ['n', 'weight', 'missed'] + grid.problem %}
  {% call probe_sql.step(job, 'curve_points', 'Each group on each curve.' ~ (' A scaled one ends at the last candidate.' if is_scaled)) %}
  SELECT
    {{ probe_sql.carry('g', kept + probe_sql.those({'candidates': is_scaled})) }}
    {{ probe_sql.carry('c', ['curve_no', 'alpha', 'scaled', 'cutoff', 'scores_missed']) }}
    {% if is_scaled %}CASE WHEN c.scaled = 1 AND g.position > g.candidates THEN g.candidates ELSE g.position END{% else %}g.position{% endif %} AS position
  FROM {{ 'weighed_groups' if grid.weighed_by else 'prediction_groups' }} AS g
  CROSS JOIN probe_curves AS c
    {% if is_scaled and job.options.max_bad and job.shape != 'rankings' %}
  WHERE c.scaled = 0 OR g.candidates IS NOT NULL
    {% endif %}
  {% endcall %}
  {% call probe_sql.step(job, 'scored_groups', 'The rank transformer.' ~ (' Near alpha = 0 it is a series, whose limit is 1 - ln(rank) / ln(candidates).' if is_scaled)) %}
  SELECT
    {{ probe_sql.carry('g', kept + ['curve_no', 'scores_missed']) }}
    CASE
      WHEN g.position > g.cutoff THEN 0
    {% if job.over.predictions | rejectattr('scale') | list %}
      WHEN g.scaled = 0 THEN {{ probe_sql.unscaled_score('g.position', 'g.alpha') }}
    {% endif %}
    {% if is_scaled %}
      ELSE {{ probe_sql.scaled_score('g.position', 'g.candidates', 'g.alpha') }}
    {% endif %}
    END AS score
  FROM curve_points AS g
  {% endcall %}
{% endmacro %}

{% macro weighted_totals(job, grid) %}
  {% set alike = grid.group + grid.weighed_by + ['curve_no'] %}
  {% set problem = probe_sql.evidence('MIN(s.problem) AS problem') if grid.problem %}
  {% call probe_sql.step(job, 'curve_sums', 'The sums for each curve. A score under 1e-150 is left at 0, as its product with a weight may underflow.') %}
  SELECT
    {{ probe_sql.carry('s', alike) }}
    {{ probe_sql.total('CASE WHEN s.score > 1e-150 AND s.missed <= s.scores_missed THEN s.weight * s.score ELSE 0 END') }} AS score,
    {% if 'upper_bound' in job.audit.probe_notes %}
    {{ probe_sql.total('CASE WHEN s.score > 1e-150 THEN s.weight * s.score ELSE 0 END') }} AS best_score,
    {% endif %}
    SUM(s.weight) AS weight,
    SUM(s.n) AS n{{ problem }}
  FROM scored_groups AS s
  GROUP BY {{ probe_sql.columns_of('s', alike) }}
  {% endcall %}

  {% set kinds = grid.weighed_by | reject('eq', 'unpopular') | list %}
  {% set commonness = 'CASE WHEN w.by_graph = 1 THEN s.graph_commonness ELSE s.entity_commonness END' if kinds[1:] else 's.' ~ kinds | join %}
  {% set weighted = probe_sql.rarity(commonness, 'w.beta') ~ ' * ' if kinds else '' %}
  {% call probe_sql.step(job, 'probe_totals', 'PROBE is the weighted scores over the weights.' ~ (' A weight is commonness to the power of -beta.' if kinds)) %}
  SELECT
    {{ probe_sql.carry('s', grid.group) }}
    w.metric_no AS metric_no,
    {{ probe_sql.total(weighted ~ 's.score') }} AS numerator,
    {{ probe_sql.total(weighted ~ 's.weight') }} AS denominator,
    {% if 'upper_bound' in job.audit.probe_notes %}
    {{ probe_sql.total(weighted ~ 's.best_score') }} AS upper_bound,
    {% endif %}
    {% if 'unpopular_share' in job.audit.probe_notes %}
    {{ probe_sql.total(weighted ~ 's.weight * s.unpopular') }} AS unpopular_share,
    {% endif %}
    SUM(s.n) AS n{{ problem }}
  FROM curve_sums AS s
  JOIN probe_weights AS w ON w.curve_no = s.curve_no
  GROUP BY {{ probe_sql.columns_of('s', grid.group) }}{{ ', ' if grid.group }}w.metric_no
  {% endcall %}
{% endmacro %}
