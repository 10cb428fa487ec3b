{% macro ranking_rows(job) %}
-- The rankings, with each role bound and each row checked.
{{ 'dated_rows' if job.last else 'ranking_rows' }} {{ probe_sql.scan_as(job.sources) }} (
  {% for table in job.sources %}
  {% set columns = table.columns %}
  {% set integer_rank = 'rank' in columns and columns.rank.type == 'integer' %}
  {% set order = 'rank' if 'rank' in columns else 'score' %}
  {{ 'UNION ALL' if not loop.first else '' }}
  SELECT
    {{ probe_sql.select_properties(job, loop.index) }}
    r.in_query AS query_id,
    r.in_item AS item_id,
    {% set position = 'r.in_rank' if integer_rank else 'CASE WHEN %s THEN %s END' | format(
      probe_sql.valid_rank(job, true), probe_sql.bigint('r.in_rank')) %}
    {% if job.has_ranks %}
    {{ position ~ (' + 1' if job.first_rank == 0 else '') if order == 'rank' else probe_sql.bigint('NULL') }} AS position,
    {% endif %}
    {% if job.sorted %}
    {{ 'r.in_score' if order == 'score' else probe_sql.double('-r.in_rank') }} AS score,
    {% endif %}
    {% if job.truth_from == 'rankings' %}
    CASE WHEN {{ probe_sql.valid_grade(job) }} THEN r.in_grade ELSE 0 END AS grade,
    r.in_judged AS judged,
    {% endif %}
    CASE
      {% if 'unread' in columns %}
      WHEN r.unread IS NOT NULL THEN {{ probe_sql.unread_message('r.unread') }}
      {% endif %}
      WHEN r.in_item IS NULL AND r.written_{{ order }} IS NOT NULL
        THEN {{ probe_sql.message('has no item at ' ~ order ~ ' {} (-c item=)', ['r.written_' ~ order]) }}
      WHEN r.in_item IS NOT NULL AND r.written_{{ order }} IS NULL
        THEN {{ probe_sql.message('has no ' ~ order ~ ' for item {} (-c ' ~ order ~ '=)', ['r.in_item']) }}
      {% if order == 'rank' %}
      {{ probe_sql.check_rank(job, not integer_rank) }}
      {% else %}
      {{ probe_sql.check_score() }}
      {% endif %}
      {% if job.truth_from == 'rankings' and columns.grade.type != 'boolean' %}
      WHEN r.written_grade IS NOT NULL AND {{ probe_sql.unless(probe_sql.valid_grade(job)) }}
        THEN {{ probe_sql.bad_grade_message(job) }}
      {% endif %}
      {{ probe_sql.check_properties(job) }}
    END AS problem,
  FROM (
    SELECT
      {{ probe_sql.read_properties(job, table) }}
      {{ probe_sql.as_id(columns.query, job.integer.query) }} AS in_query,
      {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
      {{ probe_sql.bigint(probe_sql.as_given(columns.rank)) if integer_rank else probe_sql.as_number(columns[order]) }} AS in_{{ order }},
      {{ probe_sql.as_written(columns[order]) }} AS written_{{ order }},
      {% if 'unread' in columns %}
      {{ probe_sql.as_given(columns.unread) }} AS unread,
      {% endif %}
      {% if job.truth_from == 'rankings' %}
      {{ probe_sql.read_grade(columns.grade) }}
      {{ probe_sql.is_judged_inline(job, columns.grade) }} AS in_judged,
      {% endif %}
    {{ probe_sql.from_filtered(job, table, probe_sql.as_id(columns.query, job.integer.query)) }}
  ) AS r
  {% endfor %}
),
{% endmacro %}

{% macro ranking_columns(job) %}
  {{ return(job.list_keys + job.property_keys + job.time_keys + ['item_id', 'problem'] + ['position'] * job.has_ranks
    + ['score'] * job.sorted + ['grade', 'judged'] * (job.truth_from == 'rankings')) }}
{% endmacro %}
