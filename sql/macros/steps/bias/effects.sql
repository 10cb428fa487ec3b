{#
  Under --logged, with propensities from the same log: what each click does to each metric. An unbiased estimate
  is linear in each click's ratio, so a query's score less its score without the click is also its slope in the ratio's logarithm.
#}

{# `click_effects`: for each run and slice, the sums of those effects over the clicks on a pair, with their positions in the run and in the log. #}
{% macro click_effects(job) %}
  {% set list, of_click = job.key.list, ['item_id', 'position', 'logged_position'] %}
  {% set again = dict(job, steps=[], options=dict(job.options, step=none), key=dict(job.key, list=list + ['left_out']),
    lists=dict(job.lists, attributes=job.lists.attributes + ['own_ratio'])) %}
  {% for view in job.needs.views %}{% do probe_sql.list_hits(again, view) %}{% endfor %}
  {% do probe_sql.prefix_steps(again.steps, 'varied_', again.steps | map(attribute='name') | list + ['placed']) %}
  {% do probe_sql.varied_clicks(job) %}
  {% do job.steps.extend(again.steps) %}

  {% call probe_sql.step(job, 'varied_scores', "Each query's scores with all its clicks, and without each in turn.") %}
    {% for view in job.needs.views %}
  {{ 'UNION ALL' if not loop.first }}
  SELECT
    {{ probe_sql.carry('h', list + ['left_out']) }}{{ loop.index }} AS view_no,
      {% for metric in job.aggregates %}
    {{ probe_sql.double('COALESCE(' ~ probe_sql.verbatim(metric.numerator) ~ ', 0)' if metric in view.metrics else 0) }} AS score_{{ metric.no }},
      {% endfor %}
      {% for name in of_click + ['own_ratio'] %}
    MAX(CASE WHEN h.ratio <= 0 THEN h.{{ name }} END) AS click_{{ name }}{{ ',' if not loop.last }}
      {% endfor %}
  FROM varied_hits{{ view.suffix }} AS h
  GROUP BY {{ probe_sql.columns_of('h', list + ['left_out']) }}
    {% endfor %}
  {% endcall %}

  {% set is_weighed = 'weight' in job.key.amounts %}
  {# The log's own lists take fewer reads, and will do where they all count and have every slice. #}
  {% set is_picky = job.options.max_bad or job.log.key.judged %}
  {% set facts, logged = {}, 'e' if is_picky else 'l' %}
  {% for name in job.key.group %}{% do facts.update({name: ('s.' if name in job.key.run else 'l.') ~ name}) %}{% endfor %}
  {% for name in job.log.key.searched %}{% do facts.update({name: probe_sql.spell('fingerprint', logged ~ '.' ~ name)}) %}{% endfor %}
  {% for name in of_click %}{% do facts.update({name: 's.click_' ~ name}) %}{% endfor %}
  {% set slope = '(CASE WHEN s.click_own_ratio < ' ~ probe_sql.number(job.options.max_weight) ~ ' THEN 1 ELSE 0 END) * ' if job.options.max_weight else '' %}
  {% set as_evidence = logged ~ '.weight * ' if 'weight' in job.log.key.logged_amounts else '' %}
  {% call probe_sql.step(job, 'click_effects', 'What the clicks add to each metric. A capped one has no slope.') %}
  SELECT
    {% for name, sql in facts.items() %}{{ sql }} AS {{ name }}, {% endfor %}
    {% for metric in job.aggregates %}
      {% set effect = ('COALESCE(l.weight, 1) * ' if is_weighed else '') ~ 's.effect_' ~ metric.no %}
    SUM({{ slope }}{{ effect }}) AS slope_{{ metric.no }}, SUM({{ as_evidence }}{{ effect }}) AS shared_{{ metric.no }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM (
    SELECT s.*,
    {% for metric in job.aggregates %}
      MAX(CASE WHEN s.left_out = 0 THEN s.score_{{ metric.no }} END) {{ probe_sql.over('s', list + probe_sql.those({'view_no': job.needs.views[1:]})) }} - s.score_{{ metric.no }} AS effect_{{ metric.no }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM varied_scores AS s
  ) AS s
  JOIN log_lists AS {{ logged }} ON {{ logged }}.query_id = s.query_id
    {% if is_picky %}
  JOIN lists AS l ON {{ probe_sql.same('l', 's', list) }}
    {% endif %}
  WHERE s.left_out > 0{{ ' AND l.problem IS NULL' if job.options.max_bad }}
  GROUP BY {{ facts.values() | join(', ') }}
  {% endcall %}
{% endmacro %}

{% macro varied_clicks(job) %}
  {% set of_list = probe_sql.partition_by('t', job.key.list) %}
  {% call probe_sql.step(job, 'varied_placed', "Each query's clicks as they are, and again with each one's ratio set to 0.") %}
  SELECT {{ probe_sql.carry('t', job.key.list + ['item_id', 'grade', 'position'] + job.lists.attributes | reject('eq', 'ratio') | list) }}v.left_out AS left_out,
    t.ratio AS own_ratio, CASE WHEN t.click_no = v.left_out THEN 0 ELSE t.ratio END AS ratio
  FROM (
    SELECT t.*, ROW_NUMBER() OVER ({{ of_list }} ORDER BY t.position) AS click_no, COUNT(*) OVER ({{ of_list }}) AS clicks
    FROM placed AS t
    WHERE t.ratio > 0
  ) AS t
  CROSS JOIN ({{ probe_sql.numbers('left_out', 0, job.options.positions).split() | join(' ') }}) AS v
  WHERE v.left_out <= t.clicks
  {% endcall %}
{% endmacro %}
