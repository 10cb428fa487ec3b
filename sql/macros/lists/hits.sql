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
    freshness            from 1 for the newest item of --items to 0 for the oldest
#}
{% macro list_hits(job) %}
  {% set relevant = probe_sql.is_relevant(job, 't.grade') %}
  {% set nonrelevant = 't.grade >= 0 AND NOT (' ~ relevant ~ ')' %}
  {% set graded = job.truth_from == 'rankings' or 'grade' in job.truth.columns %}
  {% set last = 'COALESCE(t.position, %d)' | format(probe_sql.largest() + 2) %}
  {% set in_query = probe_sql.over('t', job.list_keys) %}
  {% set so_far = probe_sql.over('t', job.list_keys, last ~ ' ROWS UNBOUNDED PRECEDING') %}
  {% set bucket = 'CASE WHEN %s THEN %s END' | format(relevant, probe_sql.bucket_number('b.popularity')) if job.bucket_by else none %}
  {% set windows = {
    'hit_number': 'SUM(%s) %s' | format(probe_sql.flag(relevant), so_far),
    'nonrelevant_above': 'SUM(%s) %s' | format(probe_sql.flag(nonrelevant), so_far),
    'ideal_position': 'ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s)' | format(probe_sql.columns_of('t', job.list_keys) ~ (', ' ~ bucket if bucket else ''),
      ('t.grade DESC' if graded else last) ~ (', t.item_id' if job.step else '')),
    'relevant_count': 'SUM(%s) %s' | format(probe_sql.flag(relevant), in_query),
    'nonrelevant_count': 'SUM(%s) %s' | format(probe_sql.flag(nonrelevant), in_query),
  } %}
hits AS (
  SELECT
    {{ probe_sql.carry('t', job.list_keys + ['item_id', 'grade', 'position'] + ['tied'] * job.sorted) }}
    {{ relevant }} AS relevant,
    {% for name, sql in windows.items() if name in job.uses %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    {% for name, sql in job.above.items() %}
    SUM({{ sql }}) {{ so_far }} - {{ sql }} AS {{ name }},
    {% endfor %}
    {% for key in job.bucket_keys %}
    {{ bucket }} AS {{ key }},
    {% endfor %}
    {% if 'h.freshness' in job.uses %}
    COALESCE(i.freshness, 0) AS freshness,
    {{ probe_sql.flag('i.freshness IS NULL') }} AS is_unknown,
    {% endif %}
    {% if 'last_position' in job.uses %}
    COALESCE(l.last_position, 0) AS last_position,
    {% endif %}
  FROM placed AS t
  {{ 'LEFT JOIN items AS i ON i.item_id = t.item_id' if 'h.freshness' in job.uses else '' }}
  {{ probe_sql.bucket_join(job, 't') }}
  {% if 'last_position' in job.uses %}
  LEFT JOIN {{ 'list_lengths' if job.sorted else 'lists' }} AS l ON {{ probe_sql.same('l', 't', job.list_keys) }}
  {% endif %}
),
{% endmacro %}
