{#
  `lists`: one row per list, with its slices and what is wrong with it.

  Positions are checked in blocks, a bit each: one repeats exactly when a block has more rows than
  bits. Only such lists are read again, to tell two items at a position from a row logged twice.
#}
{% macro lists(job) %}
  {% set keys = job.list_keys %}
  {% set block = probe_sql.spell('position_block', 'r.position') %}
  {% set floor = probe_sql.score_floor(job) if job.sorted else none %}
  {% set problem_is_key = probe_sql.spelling('sorts_for_text_min') %}
  {% set listed = probe_sql.bigint(1) ~ ' AS listed,' if job.truth else '' %}
-- One pass over the rankings checks every list.
list_blocks AS (
  SELECT
    {{ probe_sql.carry('r', keys + job.property_keys) }}
    {% for name in job.time_keys if job.every %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if job.has_ranks %}
    {{ probe_sql.flag(probe_sql.spell('repeats_position', 'r.position')) }} AS repeats_position,
    {% endif %}
    {% if floor %}
    {{ floor.sql }} AS score_floor,
    {% elif not job.sorted and 'last_position' in job.uses %}
    MAX(r.position) AS last_position,
    {% endif %}
    {{ 'r.problem' if problem_is_key else probe_sql.spell('rare_min', 'r.problem') }} AS problem,
  FROM ranking_rows AS r
  {% if floor and floor.joins_truth %}
  LEFT JOIN truth AS t ON {{ probe_sql.same('t', 'r', job.truth_keys + ['item_id']) }}
  {% endif %}
  {{ probe_sql.group_by('r', keys + job.property_keys + ['problem'] * problem_is_key) }}{{ ', ' ~ block if job.has_ranks else '' }}
),
{{ 'list_summaries' if job.has_ranks else 'lists' }} AS (
  SELECT
    {{ probe_sql.carry('b', keys) }}
    {{ listed if not job.has_ranks else '' }}
    {% for name in job.property_keys %}
    MIN(b.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if job.every %}
    {{ probe_sql.period_number(job, 'MIN(b.seconds)', 'MIN(b.is_date)') }} AS period_no,
    {% endif %}
    {% if job.has_ranks %}
    MAX(b.repeats_position) AS repeats_position,
    {% endif %}
    {% if floor %}
    MIN(b.score_floor) AS score_floor,
    {% elif not job.sorted and 'last_position' in job.uses %}
    MAX(b.last_position) AS last_position,
    {% endif %}
    {% if job.property_keys %}
    COALESCE(MIN(b.problem), CASE
      {{ probe_sql.check_constant(job, 'b', job.property_keys) }}
    END) AS problem,
    {% else %}
    {{ probe_sql.spell('rare_min', 'b.problem') }} AS problem,
    {% endif %}
  FROM list_blocks AS b
  {{ probe_sql.group_by('b', keys) }}
),
  {% if job.has_ranks %}
-- Reads rows only for lists that repeat a position: a row logged twice is harmless, two items are not.
clashes AS (
  SELECT
    {{ probe_sql.carry('c', keys) }}
    MIN(c.position) AS position,
  FROM (
    SELECT {{ probe_sql.spell('small_side', 'l') }}{{ probe_sql.carry('r', keys) }}r.position AS position
    FROM ranking_rows AS r
    {% if probe_sql.spelling('reuses_only_equal_plans') %}
    {# Opaque keys keep the join's conditions out of the first pass, which can then serve twice. #}
    JOIN list_summaries AS l ON {% for key in keys %}{{ ' AND ' if not loop.first else '' }}r.{{ key }} = CASE WHEN l.repeats_position = 1 THEN l.{{ key }} END{% endfor %}
    {% else %}
    JOIN list_summaries AS l ON {{ probe_sql.same('l', 'r', keys) }}
    {% endif %}
    WHERE l.repeats_position = 1
    {{ probe_sql.group_by('r', keys + ['position']) }}
    HAVING MIN(r.item_id) <> MAX(r.item_id)
  ) AS c
  {{ probe_sql.group_by('c', keys) }}
),
lists AS (
  SELECT
    {{ probe_sql.carry('l', keys + job.property_keys + job.period_keys
      + (['score_floor'] if floor else ['last_position'] if not job.sorted and 'last_position' in job.uses else [])) }}
    {{ listed }}
    COALESCE(l.problem, CASE WHEN l.repeats_position = 1 AND c.position IS NOT NULL
      THEN {{ probe_sql.message('has two items at position {}. The usual cause is several runs or requests under one query id (-c run=, -c query=)',
        ['c.position' ~ (' - 1' if job.first_rank == 0 else '')]) }}
    END) AS problem,
  FROM list_summaries AS l
  LEFT JOIN clashes AS c ON {{ probe_sql.same('c', 'l', keys) }}
),
  {% endif %}
{% endmacro %}
