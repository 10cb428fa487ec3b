{#
  `probe_totals`: the parts of every PROBE metric, from `predictions`.

  The score depends on (rank, candidates, alpha) and the weight on (commonness, beta). So equal
  predictions are grouped, scored once per curve, grouped by commonness and weighted once per
  beta: a whole grid costs little more than one cell.
#}
{% macro probe_totals(job) %}
  {% set keys = job.carried_keys + job.unit_keys %}
  {% set counted_by = ['popularity'] * job.weighted_by.popularity + ['degree', 'relation_degree'] * job.weighted_by.degree %}
  {% set scored_by = ['position', 'missed'] + ['candidates'] * job.needs_candidates %}
  {% set commonness = {} %}
  {% for kind in job.probes | selectattr('beta') | map(attribute='weights') | unique %}
    {% do commonness.update({kind ~ '_commonness':
      probe_sql.graph_commonness('g.degree', 'g.relation_degree', probe_sql.over('g', job.run_keys)) if kind == 'graph'
      else probe_sql.item_commonness('g.popularity' if job.popularity else 'g.degree')}) %}
  {% endfor %}
  {% set weighted_by = commonness | list + (['unpopular'] if job.reports_unpopular else []) %}
  {% set matches = [('popularity', 'popularity_checks', job.popularity)] * job.weighted_by.popularity
    + [('degree', 'graph_checks', job.triples[:1] | first)] * job.weighted_by.degree if not job.allow_unmatched else [] %}
  {% set of_source = probe_sql.over('g', job.run_keys | select('eq', 'source_no') | list) %}
  {% set curves, curve_rows, weight_rows = {}, [], [] %}
  {% for metric in job.probes %}
    {% set curve = (metric.alpha, metric.scale, metric.k, metric.missing) %}
    {% if curve not in curves %}
      {% do curves.update({curve: curves | length + 1}) %}
      {% do curve_rows.append([curves | length, probe_sql.number(metric.alpha), metric.scale | int,
        probe_sql.number(metric.k or probe_sql.largest()), (metric.missing == 'best') | int]) %}
    {% endif %}
    {% do weight_rows.append([metric.no, curves[curve], probe_sql.number(metric.beta), (metric.weights == 'graph') | int]) %}
  {% endfor %}
probe_curves AS (
  {{ probe_sql.constant_rows(['curve_no', 'alpha', 'scaled', 'cutoff', 'scores_missed'], curve_rows) }}
),
probe_weights AS (
  {{ probe_sql.constant_rows(['metric_no', 'curve_no', 'beta', 'by_graph'], weight_rows) }}
),
prediction_groups AS (
  SELECT
    {{ probe_sql.carry('p', keys + scored_by + counted_by) }}
    COUNT(*) AS n,
    SUM({{ probe_sql.double('p.weight') }}) AS weight,
    {% if matches %}
    MIN(p.item_id) AS example_item,
    {% endif %}
    MIN(p.problem) AS problem,
  FROM predictions AS p
  {{ probe_sql.group_by('p', keys + scored_by + counted_by) }}
),
weighed_groups AS (
  SELECT
    {{ probe_sql.carry('g', keys + scored_by + ['n', 'weight']) }}
    {% for name, sql in commonness.items() %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    {% if job.reports_unpopular %}
    {{ probe_sql.flag('COALESCE(g.popularity, 0) = 0') }} AS unpopular,
    {% endif %}
    {% if matches %}
    COALESCE(g.problem, CASE
      {% for column, checks, table in matches %}
      WHEN 2 * SUM(CASE WHEN g.{{ column }} IS NULL THEN 0 ELSE g.n END) {{ of_source }} < SUM(g.n) {{ of_source }}
        THEN {{ probe_sql.message('under half of the targets are in ' ~ table.label
          ~ ': ids look like "{}" here and "{}" there. Spell them alike, or add --allow-unmatched.',
          ['MIN(CASE WHEN g.%s IS NULL THEN g.example_item END) %s' | format(column, of_source), checks ~ '.example_item']) }}
      {% endfor %}
    END) AS problem,
    {% else %}
    g.problem AS problem,
    {% endif %}
  FROM prediction_groups AS g
  {% for column, checks, table in matches %}
  CROSS JOIN {{ checks }}
  {% endfor %}
),
scored_groups AS (
  SELECT
    {{ probe_sql.carry('g', keys + weighted_by + ['n', 'weight', 'missed', 'problem']) }}
    c.curve_no AS curve_no,
    c.scores_missed AS scores_missed,
    CASE
    WHEN g.position > c.cutoff THEN 0
    {% if job.probes | rejectattr('scale') | list %}
    WHEN c.scaled = 0 THEN {{ probe_sql.unscaled_score('g.position', 'c.alpha') }}
    {% endif %}
    {% if job.needs_candidates %}
    ELSE {{ probe_sql.scaled_score('g.position', 'g.candidates', 'c.alpha') }}
    {% endif %}
    END AS score,
  FROM weighed_groups AS g
  CROSS JOIN probe_curves AS c
),
{# Scores under 1e-150 are left at 0: their product with a small weight is an error on PostgreSQL. #}
curve_sums AS (
  SELECT
    {{ probe_sql.carry('s', keys + weighted_by + ['curve_no']) }}
    {{ probe_sql.total('CASE WHEN s.score > 1e-150 AND s.missed <= s.scores_missed THEN s.weight * s.score ELSE 0 END') }} AS score,
    {% if job.reports_upper_bound %}
    {{ probe_sql.total('CASE WHEN s.score > 1e-150 THEN s.weight * s.score ELSE 0 END') }} AS best_score,
    {% endif %}
    SUM(s.weight) AS weight,
    SUM(s.n) AS n,
    MIN(s.problem) AS problem,
  FROM scored_groups AS s
  {{ probe_sql.group_by('s', keys + weighted_by + ['curve_no']) }}
),
  {% set base = 1 if not commonness else 's.' ~ commonness | first if commonness | length == 1
    else 'CASE WHEN w.by_graph = 1 THEN s.graph_commonness ELSE s.entity_commonness END' %}
  {% set rarity = probe_sql.rarity(base, 'w.beta') ~ ' * ' if commonness else '' %}
probe_totals AS (
  SELECT
    {{ probe_sql.carry('s', keys) }}
    w.metric_no AS metric_no,
    {{ probe_sql.total(rarity ~ 's.score') }} AS numerator,
    {{ probe_sql.total(rarity ~ 's.weight') }} AS denominator,
    {% if job.reports_upper_bound %}
    {{ probe_sql.total(rarity ~ 's.best_score') }} AS upper_bound,
    {% endif %}
    {% if job.reports_unpopular %}
    {{ probe_sql.total(rarity ~ 's.weight * s.unpopular') }} AS unpopular_share,
    {% endif %}
    SUM(s.n) AS n,
    MIN(s.problem) AS problem,
  FROM curve_sums AS s
  JOIN probe_weights AS w ON w.curve_no = s.curve_no
  {{ probe_sql.group_by('s', keys) ~ ', ' if keys else 'GROUP BY ' }}w.metric_no
),
{% endmacro %}
