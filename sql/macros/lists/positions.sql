{# `placed`: the position at which each run shows each judged item, as deep as any metric looks. #}

{% macro logged_positions(job) %}
  {% set keys = job.list_keys + ['item_id'] %}
-- An item shown twice counts at its best position, and one judged twice at its highest grade.
placed AS (
  SELECT
    {{ probe_sql.carry('t', keys) }}
    MAX(t.grade) AS grade,
    MIN(r.position) AS position,
  FROM (
    SELECT {{ probe_sql.carry('r', keys + ['position']) }}
    FROM ranking_rows AS r
    WHERE r.position BETWEEN 1 AND {{ job.depth or probe_sql.largest() }}
  ) AS r
  RIGHT JOIN {{ probe_sql.expected_step(job) }} AS t ON {{ probe_sql.same('t', 'r', keys) }}
  {{ probe_sql.group_by('t', keys) }}
),
{% endmacro %}

{# An aggregate over a list's rows: the score below which no row can change a result, so need not be sorted. #}
{% macro score_floor(job) %}
  {% if probe_sql.dialect() == 'duckdb' and job.depth and job.depth <= 1000 and not job.has_ranks %}
    {# The k-th best score, unless the best k rows repeat an item. #}
    {{ return({'joins_truth': false, 'sql':
      "CASE WHEN list_unique(arg_max(hash(r.item_id), r.score, %d)) = %d THEN max(r.score, %d)[%d] ELSE -%s END" | format(
        job.depth, job.depth, job.depth, job.depth, probe_sql.spell('infinity'))}) }}
  {% elif job.reads_shown %}
    {{ return({'joins_truth': false, 'sql': 'MIN(r.score)'}) }}
  {% elif job.truth_from == 'rankings' %}
    {{ return({'joins_truth': false, 'sql': 'MIN(CASE WHEN r.judged THEN r.score END)'}) }}
  {% endif %}
  {{ return({'joins_truth': true, 'sql': 'MIN(CASE WHEN t.grade IS NOT NULL THEN r.score END)'}) }}
{% endmacro %}

{% macro sorted_positions(job) %}
  {% set keys = job.list_keys + ['item_id'] %}
  {% set by_grade = {'optimistic': 'COALESCE(t.grade, 0) DESC, ', 'pessimistic': 'COALESCE(t.grade, 0), '}.get(job.ties, '') %}
  {% set by_item = probe_sql.spell('byte_order', probe_sql.text('c.item_id')) %}
  {% set in_order = probe_sql.over('c', job.list_keys, 'c.score DESC, ' ~ by_grade ~ by_item ~ ' DESC') %}
-- The items that can affect a result, each once, with its best score.
contenders AS (
  SELECT
    {{ probe_sql.carry('r', keys) }}
    MAX(r.score) AS score,
    {% if job.sorted_with_gaps %}
    MIN(CASE WHEN r.position >= 1 THEN r.position END) AS logged_position,
    {% endif %}
  FROM ranking_rows AS r
  JOIN {{ 'list_summaries' if job.has_ranks else 'lists' }} AS l ON {{ probe_sql.same('l', 'r', job.list_keys) }}
  WHERE r.score >= l.score_floor AND r.item_id IS NOT NULL
  {{ probe_sql.group_by('r', keys) }}
),
-- Equal scores are ordered by item id as text, descending.
sorted_items AS (
  SELECT
    {{ probe_sql.carry('c', keys + ['score'] + ['logged_position'] * job.sorted_with_gaps) }}
    t.grade AS grade,
    ROW_NUMBER() {{ in_order }} AS position,
    RANK() {{ probe_sql.over('c', job.list_keys, 'c.score DESC') }} AS tie_start,
    LEAD(c.score) {{ in_order }} AS next_score,
  FROM contenders AS c
  LEFT JOIN truth AS t ON {{ probe_sql.same('t', 'c', job.truth_keys + ['item_id']) }}
),
placed AS (
  SELECT
    {{ probe_sql.carry('t', keys + ['grade']) }}
    {{ 'COALESCE(s.logged_position, s.position)' if job.sorted_with_gaps else 's.position' }} AS position,
    s.tied AS tied,
  FROM {{ probe_sql.expected_step(job) }} AS t
  LEFT JOIN (
    SELECT
      {{ probe_sql.carry('s', keys + ['logged_position'] * job.sorted_with_gaps) }}
      {{ probe_sql.bigint('s.position') }} AS position,
      {{ probe_sql.flag('s.position > s.tie_start OR s.next_score = s.score') }} AS tied,
    FROM sorted_items AS s
    WHERE s.grade IS NOT NULL{{ ' AND s.tie_start <= %d' | format(job.depth) if job.depth else '' }}
  ) AS s ON {{ probe_sql.same('s', 't', keys) }}
),
  {% if 'last_position' in job.uses %}
list_lengths AS (
  SELECT
    {{ probe_sql.carry('r', job.list_keys) }}
    {{ 'COALESCE(MAX(r.position), COUNT(DISTINCT r.item_id))' if job.sorted_with_gaps else 'COUNT(DISTINCT r.item_id)' }} AS last_position,
  FROM ranking_rows AS r
  {{ probe_sql.group_by('r', job.list_keys) }}
),
  {% endif %}
{% endmacro %}
