{# `truth`: one row per judged item of a query, at its highest grade. #}

{% macro read_grade(column) %}
      {{ probe_sql.as_grade(column) }} AS in_grade,
      {{ probe_sql.as_written(column) }} AS written_grade,
{% endmacro %}

{% macro valid_grade(job) %}
  {{ return(probe_sql.inside('r.in_grade', '-' ~ probe_sql.largest(), job.max_grade)) }}
{% endmacro %}

{% macro bad_grade_message(job) %}
  {{ return(probe_sql.message('has grade "{}", which is not true, false, yes, no or a number up to '
    ~ job.max_grade ~ ' (-c grade=)', ['r.written_grade'])) }}
{% endmacro %}

{% macro is_relevant(job, grade) %}
  {{ return(grade ~ (' > 0' if job.min_grade is none else ' >= ' ~ probe_sql.number(job.min_grade))) }}
{% endmacro %}

{# A log's rows that no metric can tell from unjudged ones need not be carried along. #}
{% macro is_judged_inline(job, grade) %}
  {{ return(grade ~ (' >= 0' if 'nonrelevant' in job.uses or job.min_grade == 0 else ' > 0')) }}
{% endmacro %}

{% macro inline_truth(job) %}
-- The clicked items of each list.
truth AS (
  SELECT
    {{ probe_sql.carry('r', job.truth_keys + ['item_id']) }}
    MAX(r.grade) AS grade,
  FROM ranking_rows AS r
  WHERE {{ probe_sql.is_judged_inline(job, 'r.grade') }} AND r.item_id IS NOT NULL
  {{ probe_sql.group_by('r', job.truth_keys + ['item_id']) }}
),
{% endmacro %}

{% macro separate_truth(job) %}
  {% set columns = job.truth.columns %}
  {% set graded = 'grade' in columns %}
  {% set mixed_events = 'event' in columns and not graded %}
truth_rows {{ probe_sql.scan_as([job.truth]) }} (
  SELECT
    {{ probe_sql.as_id(columns.query, job.integer.query) }} AS in_query,
    {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
    {% if graded %}
    {{ probe_sql.read_grade(columns.grade) | replace('\n      ', '\n    ') }}
    {% elif mixed_events %}
    COALESCE({{ probe_sql.as_id(columns.event) }}, '') AS in_event,
    {% endif %}
  FROM {{ job.truth['from'] }}
),
-- Each judged item once, at its highest grade.
truth AS (
  SELECT
    r.in_query AS query_id,
    r.in_item AS item_id,
    {{ 'MAX(r.in_grade)' if graded else probe_sql.double(1) }} AS grade,
  FROM truth_rows AS r
  {% if graded %}
  WHERE {{ probe_sql.valid_grade(job) }}
  {% endif %}
  GROUP BY r.in_query, r.in_item
),
truth_checks AS (
  SELECT
    COUNT({{ 'CASE WHEN %s THEN 1 END' | format(probe_sql.is_relevant(job, 'r.in_grade')) if graded else '*' }}) AS relevant_rows,
    {{ probe_sql.literal(job.truth.label ~ ': ') }} || COALESCE(
      MIN(CASE
        WHEN r.in_query IS NULL THEN {{ probe_sql.message('item {} has no query (-c query=)', ['r.in_item']) }}
        WHEN r.in_item IS NULL THEN {{ probe_sql.message('query {} has a row with no item (-c item=)', ['r.in_query']) }}
        {% if graded %}
        WHEN {{ probe_sql.unless(probe_sql.valid_grade(job)) }}
          THEN {{ probe_sql.message('query {} ', ['r.in_query']) }} || {{ probe_sql.bad_grade_message(job) }}
        {% endif %}
      END),
      CASE
        WHEN COUNT(*) = 0 THEN 'no rows.'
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
