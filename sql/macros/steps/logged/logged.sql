{# --logged: the steps of the log, those of the runs, and then `lists` and `placed` for each logged request. #}
{% macro logged_steps(job) %}
  {% set runs = dict(job.runs, steps=job.steps, audit=job.audit, needs=dict(job.runs.needs, shown=true)) %}
  {% do probe_sql.ranking_rows(runs) %}
  {% do probe_sql.propensity_rows(job) if job.propensities %}
  {% do job.steps.extend(probe_sql.log_steps(job)) %}
  {% do probe_sql.given_pairs(job) if job.propensities %}
  {% do probe_sql.logged_clicks(job) %}
  {% do probe_sql.clicked_items(job) if job.lists.sorted %}

  {% do probe_sql.check_ranking_rows(runs) if job.checks %}
  {% do probe_sql.list_blocks(runs) if job.checks %}
  {% do probe_sql.lists(runs) %}
  {% do probe_sql.check_lists(runs) if job.checks %}
  {% if job.lists.sorted %}
    {% do probe_sql.expected(runs) if probe_sql.expected_step(runs) == 'expected' %}
    {% do probe_sql.sorted_positions(runs) %}
  {% endif %}
  {% do probe_sql.check_logged(job) if job.checks %}

  {% do probe_sql.prefix_steps(job.steps, 'run_', ['lists', 'placed']) %}
  {% do probe_sql.asked_lists(job) %}
  {% do probe_sql.weighed_clicks(job) %}
  {% do probe_sql.list_scoring_steps(job) %}
{% endmacro %}

{# Under names of their own. The log's totals are only for its checks, so have no slices. #}
{% macro log_steps(job) %}
  {% set log = dict(job.log, steps=[], summary=dict(job.summary, total=[], spans={})) %}
  {# A table of clicks is scored, for its checks. Inline clicks need not be. #}
  {% do log.update(aggregates=[], needs=dict(log.needs, views=[])) if not log.truth %}
  {% set audit = probe_sql.plan_audit(log) %}
  {% set log = dict(log, audit=dict(audit, unplaced=job.audit.unplaced, counts=audit.counts + probe_sql.those({'unplaced_lists': job.audit.unplaced}))) %}
  {% do probe_sql.input_steps(log) %}
  {% do probe_sql.list_steps(log) %}
  {% do probe_sql.propensity_steps(log) if not job.propensities %}
  {% set whole = dict(log, aggregates=[], slices=[], statistics=dict(log.statistics, has_moments=false), key=dict(log.key, group=[], result=['source_no'])) %}
  {% do probe_sql.totals(whole) if job.checks %}
  {% do probe_sql.check_totals(whole) if job.checks %}
  {% do probe_sql.prefix_steps(log.steps, 'log_', log.steps | map(attribute='name') | list) %}
  {% for step in log.steps if not step.reads_user_sql %}{% do step.update(body=probe_sql.as_advice_on_log(step.body)) %}{% endfor %}
  {{ return(log.steps) }}
{% endmacro %}

{% macro pairs_step(job) %}{{ 'position_pairs' if job.propensities else 'log_position_pairs' }}{% endmacro %}

{# A column of the log's, as the runs have that kind of id. #}
{% macro as_in_runs(job, kind, sql) -%}
  {{ sql if kind in job.runs.key.integer else probe_sql.text(sql) }}
{%- endmacro %}

{# What names a run's list for the logged request q: its text or its id, or else whichever source u goes by. #}
{% macro list_id(job, query='q.query_id') -%}
  {%- set id = probe_sql.as_in_runs(job, 'query', query) -%}
  {% if job.mixed %}CASE WHEN u.source_no IN ({{ job.by_text | join(', ') }}) THEN q.query_text ELSE {{ id }} END{% else %}{{ 'q.query_text' if job.by_text else id }}{% endif %}
{%- endmacro %}

{% macro each_source(job) %}{% if job.mixed %}CROSS JOIN {{ probe_sql.each_run(dict(job, key={'run': job.mixed}), none) }} AS u{% endif %}{% endmacro %}

{% macro logged_clicks(job) %}
  {% call probe_sql.step(job, 'logged_clicks', 'Each click of the log, at the position where it was shown.') %}
  SELECT {{ probe_sql.carry('u', job.mixed) }}c.query_id AS query_id, {{ probe_sql.list_id(job, 'c.query_id') }} AS list_id,
    {{ probe_sql.as_in_runs(job, 'item', 'c.item_id') }} AS item_id, c.grade AS grade, c.position AS logged_position
  FROM log_placed AS c
    {% if job.by_text %}
  JOIN log_lists AS q ON q.query_id = c.query_id
    {% endif %}
  {{ probe_sql.each_source(job) }}
  {% endcall %}
{% endmacro %}

{% macro clicked_items(job) %}
  {% call probe_sql.step(job, 'truth', 'The items whose place in the sorted lists is needed.') %}
  SELECT c.list_id AS query_id, c.item_id AS item_id, MAX(c.grade) AS grade
  FROM logged_clicks AS c
  GROUP BY c.list_id, c.item_id
  {% endcall %}
{% endmacro %}

{# A request that no run ranks cannot tell them apart, and does not count. One that only some do scores 0 for the others. #}
{% macro asked_lists(job) %}
  {% set run, facts = job.key.run, job.key.properties + job.key.period + job.summary.times %}
  {% set has_list = 'l.query_id IS NOT NULL' %}
  {% set is_ranked = 'COUNT(l.query_id) OVER (PARTITION BY q.query_id) > 0' if run else has_list %}
  {% call probe_sql.step(job, 'asked', 'Each logged request, for each run.') %}
  SELECT {{ probe_sql.carry('u', run) }}{{ probe_sql.carry('q', ['query_id'] + facts) }}{{ probe_sql.list_id(job) }} AS list_id
  FROM log_queries AS q
    {% if run %}
  CROSS JOIN {{ probe_sql.each_run(job, 'run_lists') }} AS u
    {% endif %}
  WHERE q.counted > 0
  {% endcall %}
  {% call probe_sql.step(job, 'lists', "Beside the run's list for it.") %}
  SELECT
    {% for name in run %}
    COALESCE(q.{{ name }}, l.{{ name }}) AS {{ name }},
    {% endfor %}
    {{ probe_sql.carry('q', ['query_id'] + facts) }}
    {{ probe_sql.bigint(probe_sql.flag(has_list)) }} AS has_list,
    {{ probe_sql.bigint(probe_sql.flag('q.query_id IS NOT NULL AND ' ~ is_ranked)) }} AS is_asked
    {{- probe_sql.evidence(probe_sql.asked_evidence(job, is_ranked)) if job.checks }}
  FROM asked AS q
  {{ 'FULL' if job.checks else 'LEFT' }} JOIN run_lists AS l ON {{ probe_sql.same('l', 'q', run) }}{{ ' AND ' if run }}l.query_id = q.list_id
  {% endcall %}
{% endmacro %}

{% macro weighed_clicks(job) %}
  {% set ratio = 'COALESCE(p.propensity / NULLIF(p.other_propensity, 0), 0)' %}
  {% call probe_sql.step(job, 'placed', 'Each click that a run shows. Its ratio is w: how much more often it would have been seen there than where it was.') %}
  SELECT t.*,
    {{ probe_sql.smaller(ratio, probe_sql.double(probe_sql.number(job.options.max_weight))) if job.options.max_weight else ratio }} AS ratio
  FROM (
    SELECT {{ probe_sql.carry('r', job.key.run) }}{{ probe_sql.pick('c', ['query_id', 'item_id']) }}, MIN(c.grade) AS grade, MIN(c.logged_position) AS logged_position
      {%- for name in ['position'] + job.runs.lists.attributes %}, MIN(r.{{ name }}) AS {{ name }}{% endfor %}
    FROM (SELECT r.* FROM {{ 'run_placed' if job.lists.sorted else 'ranking_rows' }} AS r WHERE r.position BETWEEN 1 AND {{ job.needs.depth or probe_sql.largest() }}) AS r
    {# For an inner join, DuckDB would first group all of the runs' rows. #}
    RIGHT JOIN logged_clicks AS c ON c.list_id = r.query_id AND {{ probe_sql.same('c', 'r', job.mixed + ['item_id']) }}
    GROUP BY {% for name in job.key.run %}r.{{ name }}, {% endfor %}c.query_id, c.item_id
  ) AS t
  LEFT JOIN {{ probe_sql.pairs_step(job) }} AS p ON p.position = t.position AND p.other_position = t.logged_position
  WHERE t.position IS NOT NULL
  {% endcall %}
{% endmacro %}
