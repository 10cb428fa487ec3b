{# `truth`: the judged items of each query. Repeats are merged here only when lists are sorted; `placed` does it otherwise. #}

{% macro read_grade(column) %}
      {{ probe_sql.as_grade(column) }} AS in_grade,
      {{ probe_sql.as_written(column) }} AS written_grade,
{% endmacro %}

{% macro valid_grade(job) %}
  {{ return(probe_sql.inside('r.in_grade', -probe_sql.largest(), job.max_grade)) }}
{% endmacro %}

{% macro bad_grade_message(job) %}
  {{ return(probe_sql.message('has grade "{}", which is not true, false, yes, no or a number up to '
    ~ '%g' | format(job.max_grade) ~ ' (-c grade=)', ['r.written_grade'])) }}
{% endmacro %}

{% macro is_relevant(job, grade) %}
  {{ return(grade ~ (' > 0' if job.min_grade is none else ' >= ' ~ probe_sql.number(job.min_grade))) }}
{% endmacro %}

{# A log's rows that no metric can tell from unjudged ones need not be carried along. #}
{% macro is_judged_inline(job, column) %}
  {% if 'nonrelevant' in job.uses or 's.grade' in job.uses or job.min_grade == 0 %}{{ return('COALESCE(%s, 0) >= 0' | format(probe_sql.as_grade(column))) }}{% endif %}
  {# On the bare column where it can be, as engines have statistics and indexes for that. #}
  {% set sql = probe_sql.as_given(column) %}
  {{ return(sql if column.type == 'boolean' else (sql if column.type in ('integer', 'number') else probe_sql.as_grade(column)) ~ ' > 0') }}
{% endmacro %}

{% macro inline_truth(job) %}
-- The clicked items of each list.
truth AS (
  SELECT
    {{ probe_sql.carry('r', job.truth_keys + ['item_id']) }}
    {{ 'MAX(r.grade)' if job.sorted else 'r.grade' }} AS grade,
  FROM ranking_rows AS r
  WHERE r.judged AND r.item_id IS NOT NULL
  {{ probe_sql.group_by('r', job.truth_keys + ['item_id']) if job.sorted else '' }}
),
{% endmacro %}

{% macro separate_truth(job) %}
  {% set columns = job.truth.columns %}
  {% set graded = 'grade' in columns %}
  {% set mixed_events = 'event' in columns and not graded %}
  {% set grade = 'r.in_grade' if graded else probe_sql.double(1) %}
  {# An empty list of judgments makes the query a judged one, and judges no item. #}
  {% set grade = 'CASE WHEN r.in_item IS NULL THEN -1 ELSE %s END' | format(grade) if job.truth.has_empty_lists else grade %}
truth_rows {{ probe_sql.scan_as([job.truth]) }} (
  SELECT
    {{ probe_sql.as_id(columns.query, job.integer.query) }} AS in_query,
    {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
    {% if graded %}
    {{ probe_sql.read_grade(columns.grade) | replace('\n      ', '\n    ') }}
    {% elif mixed_events %}
    COALESCE({{ probe_sql.as_id(columns.event) }}, '') AS in_event,
    {% endif %}
    {% if 'unread' in columns %}
    {{ probe_sql.as_given(columns.unread) }} AS unread,
    {% endif %}
  {{ probe_sql.truth_filtered(job, probe_sql.as_id(columns.query, job.integer.query)) }}
),
truth AS (
  SELECT
    r.in_query AS query_id,
    r.in_item AS item_id,
    {{ 'MAX(%s)' | format(grade) if job.sorted else grade }} AS grade,
  FROM truth_rows AS r
  {% if graded %}
  WHERE {{ probe_sql.valid_grade(job) }}{{ ' OR r.in_item IS NULL' if job.truth.has_empty_lists else '' }}
  {% endif %}
  {{ 'GROUP BY r.in_query, r.in_item' if job.sorted else '' }}
),
truth_checks AS (
  SELECT
    COUNT({{ 'CASE WHEN %s THEN 1 END' | format(probe_sql.is_relevant(job, 'r.in_grade')) if graded else '*' }}) AS relevant_rows,
    {{ probe_sql.literal(job.truth.label ~ ': ') }} || COALESCE(
      MIN(CASE
        WHEN r.in_query IS NULL THEN {{ probe_sql.message('item {} has no query (-c query=)', ['r.in_item']) }}
        {% if 'unread' in columns %}
        WHEN r.unread IS NOT NULL THEN {{ probe_sql.message('query {} ', ['r.in_query']) }} || {{ probe_sql.unread_message('r.unread') }}
        {% elif not job.integer.item and not job.truth.has_empty_lists %}
        WHEN r.in_item LIKE '["%]' OR r.in_item LIKE '[%,%]' OR r.in_item = '[]'
          THEN {{ probe_sql.message('the item {} looks like an array. Say so with -c ' ~ job.truth_from ~ '.item=COLUMN[]', ['r.in_item']) }}
        {% endif %}
        WHEN r.in_item IS NULL
          THEN {{ 'NULL' if job.truth.has_empty_lists else probe_sql.message('query {} has a row with no item (-c item=)', ['r.in_query']) }}
        {% if graded %}
        WHEN {{ probe_sql.unless(probe_sql.valid_grade(job)) }}
          THEN {{ probe_sql.message('query {} ', ['r.in_query']) }} || {{ probe_sql.bad_grade_message(job) }}
        {% endif %}
      END),
      CASE
        WHEN COUNT(*) = 0 THEN {{ 'NULL' if job.continues else "'no rows pass --since or --sample.'" if job.since or job.sample is not none else "'no rows.'" }}
        {% if mixed_events %}
        {% set event = probe_sql.plain(columns.event.name) %}
        WHEN MIN(r.in_event) <> MAX(r.in_event)
          THEN {{ probe_sql.message(event ~ ' holds both "{}" and "{}", and every row would count as a click. Say which do, as in -c grade="'
            ~ event ~ " = 'click'\"", ['MIN(r.in_event)', 'MAX(r.in_event)']) }}
        {% endif %}
      END
    ) AS problem,
  FROM truth_rows AS r
),
{% endmacro %}

{% macro expected_step(job) %}{{ return('expected' if job.run_keys and job.truth else 'truth') }}{% endmacro %}

{# A table of truth serves several runs: all of them, or those that served the query. #}
{% macro expected(job) %}
expected AS (
  SELECT
    {{ probe_sql.carry('u', job.run_keys) }}
    {{ probe_sql.carry('t', ['query_id', 'item_id', 'grade']) }}
  FROM truth AS t
  {% if job.every_run_answers %}
  CROSS JOIN (
    SELECT DISTINCT {{ probe_sql.carry('l', job.run_keys) }}
    FROM {{ 'sources' if job.run_keys == ['source_no'] else 'list_blocks' }} AS l
  ) AS u
  {% else %}
  LEFT JOIN lists AS u ON u.query_id = t.query_id
  {% endif %}
),
{% endmacro %}
