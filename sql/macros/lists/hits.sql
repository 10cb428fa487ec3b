{#
  `hits`: one row per judged item of each run's query, which is all that a metric reads.
  A column that costs a sort or a join is there only when a metric's SQL names it.

    grade, relevant      the judgment
    position             NULL when the list lacks the item, or shows it below every cutoff
    hit_number           relevant items at or above this position
    nonrelevant_above    items judged not relevant above it
    ideal_position       its place in the best order of the query's judged items
    relevant_count       the query's relevant items
    nonrelevant_count    the query's items judged not relevant
    last_position        of the list; 0 when it is empty or missing
#}
{% macro list_hits(job) %}
  {% set relevant = probe_sql.is_relevant(job, 't.grade') %}
  {% set nonrelevant = 't.grade >= 0 AND NOT (' ~ relevant ~ ')' %}
  {% set per_query = probe_sql.over('t', job.truth_keys) %}
  {% set graded = job.truth_from == 'rankings' or 'grade' in job.truth.columns %}
  {% set of_query = {
    'ideal_position': 'ROW_NUMBER() ' ~ probe_sql.over('t', job.truth_keys, 't.grade DESC, t.item_id' if graded else 't.item_id'),
    'relevant_count': 'SUM(%s) %s' | format(probe_sql.flag(relevant), per_query),
    'nonrelevant_count': 'SUM(%s) %s' | format(probe_sql.flag(nonrelevant), per_query),
  } %}
  {% set of_query_used = of_query | select('in', job.uses) | list %}
  {% set shared_truth = job.run_keys and job.truth_from != 'rankings' %}
  {% set run = 'u' if shared_truth else 't' %}
  {% if of_query_used %}
judgments AS (
  SELECT
    {{ probe_sql.carry('t', job.truth_keys + ['item_id', 'grade']) }}
    {% for name in of_query_used %}
    {{ of_query[name] }} AS {{ name }},
    {% endfor %}
  FROM truth AS t
),
  {% endif %}
  {% if shared_truth and job.every_run_answers %}
runs AS (
  SELECT DISTINCT {{ probe_sql.carry('l', job.run_keys) }}
  FROM {{ 'sources' if job.run_keys == ['source_no'] else 'list_blocks' }} AS l
),
  {% endif %}
-- Each judged item, and where its list shows it.
hits AS (
  SELECT
    {{ probe_sql.carry(run, job.run_keys) }}
    {{ probe_sql.carry('t', ['query_id', 'item_id', 'grade'] + of_query_used) }}
    {{ relevant }} AS relevant,
    s.position AS position,
    {% if job.sorted %}
    s.tied AS tied,
    {% endif %}
    {% for name, condition in [('hit_number', relevant), ('nonrelevant_above', nonrelevant)] if name in job.uses %}
    SUM({{ probe_sql.flag(condition ~ ' AND s.position IS NOT NULL') }})
      OVER (PARTITION BY {{ probe_sql.columns_of(run, job.run_keys) ~ ', ' if job.run_keys else '' }}t.query_id ORDER BY s.position ROWS UNBOUNDED PRECEDING) AS {{ name }},
    {% endfor %}
    {% if 'last_position' in job.uses %}
    COALESCE(e.last_position, 0) AS last_position,
    {% endif %}
  FROM {{ 'judgments' if of_query_used else 'truth' }} AS t
  {% if shared_truth %}
  {{ 'CROSS JOIN runs AS u' if job.every_run_answers else 'LEFT JOIN lists AS u ON u.query_id = t.query_id' }}
  {% endif %}
  {% for table, alias, item in [('shown', 's', ['item_id'])]
    + ([('list_lengths' if job.sorted else 'lists', 'e', [])] if 'last_position' in job.uses else []) %}
  LEFT JOIN {{ table }} AS {{ alias }} ON {{ probe_sql.same(alias, run, job.run_keys) ~ ' AND ' if job.run_keys else '' }}{{ probe_sql.same(alias, 't', ['query_id'] + item) }}
  {% endfor %}
),
{% endmacro %}
