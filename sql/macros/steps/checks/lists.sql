{#
  The checks of whole lists. Positions are checked in blocks, a bit each: one repeats exactly when a
  block has more rows than bits. Only such lists are read again, to tell two items at a position
  from a row logged twice.
#}

{% macro list_blocks(job) %}
  {% set lists, alike = job.lists, job.key.list + job.key.properties %}
  {% set groups_by_problem = probe_sql.spelling('sorts_for_text_min') %}
  {% call probe_sql.step(job, 'list_blocks', 'Check: one pass over the rankings looks at every list.') %}
  SELECT
    {{ probe_sql.carry('r', alike) }}
    {% for name in probe_sql.those({'seconds': job.filters.every, 'is_date': job.filters.every and job.filters.zone}) %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if lists.sorted %}
    {{ probe_sql.score_floor(job) }} AS score_floor,
    {% elif 'last_position' in job.needs.columns %}
    MAX(r.position) AS position,
    {% endif %}
    {% if 'flat_scores' in job.audit.guards %}
    CASE WHEN COUNT(r.score) > 1 AND MIN(r.score) = MAX(r.score) THEN 1 ELSE 0 END AS is_flat,
    {% endif %}
    {% if lists.has_ranks %}
    CASE WHEN {{ probe_sql.spell('repeats_position', 'r.position') }} THEN 1 ELSE 0 END AS repeats_position,
    {% endif %}
    {{ 'r.problem' if groups_by_problem else probe_sql.spell('rare_min', 'r.problem') }} AS problem
  FROM ranking_rows AS r
    {% if lists.sorted and job.truth and not job.needs.shown and not probe_sql.finds_kth_score(job) %}
  LEFT JOIN truth AS t ON {{ probe_sql.same('t', 'r', job.key.truth + ['item_id']) }}
    {% endif %}
  GROUP BY {{ probe_sql.columns_of('r', alike + probe_sql.those({'problem': groups_by_problem})) }}
    {%- if lists.has_ranks %}, {{ probe_sql.spell('position_block', 'r.position') }}{% endif %}
  {% endcall %}
{% endmacro %}

{% macro list_evidence(job) %}
  {% if 'flat_scores' in job.audit.guards %}
    MIN(r.is_flat) AS is_flat,
  {% endif %}
  {% if job.lists.has_ranks %}
    MAX(r.repeats_position) AS repeats_position,
  {% elif job.truth %}
    {{ probe_sql.bigint(1) }} AS listed,
  {% endif %}
  {% if job.key.properties %}
    COALESCE({{ probe_sql.spell('rare_min', 'r.problem') }}, CASE
      {{ probe_sql.when_not_constant(job, job.key.properties) }}
    END) AS problem,
  {% else %}
    {{ probe_sql.spell('rare_min', 'r.problem') }} AS problem,
  {% endif %}
{% endmacro %}

{% macro check_lists(job) %}
  {% if not job.lists.has_ranks %}{{ return(none) }}{% endif %}
  {% set keys, columns = job.key.list, probe_sql.supersede(job, 'lists', 'list_summaries') %}
  {% call probe_sql.step(job, 'clashes', 'Check: where a list repeats a position, a row logged twice is harmless, and two items are not.') %}
  SELECT {{ probe_sql.carry('c', keys) }}MIN(c.position) AS position
  FROM (
    SELECT {{ probe_sql.spell('small_side', 'l') }}{{ probe_sql.pick('r', keys + ['position']) }}
    FROM ranking_rows AS r
    {% if probe_sql.spelling('reuses_only_equal_plans') %}
      {# Opaque keys keep the join's conditions out of the first pass, which can then serve twice. #}
    JOIN list_summaries AS l ON {% for key in keys %}r.{{ key }} = CASE WHEN l.repeats_position = 1 THEN l.{{ key }} END{{ ' AND ' if not loop.last }}{% endfor %}
    {% else %}
    JOIN list_summaries AS l ON {{ probe_sql.same('l', 'r', keys) }}
    {% endif %}
    WHERE l.repeats_position = 1
    GROUP BY {{ probe_sql.columns_of('r', keys + ['position']) }}
    HAVING MIN(r.item_id) <> MAX(r.item_id)
  ) AS c
  GROUP BY {{ probe_sql.columns_of('c', keys) }}
  {% endcall %}
  {% call probe_sql.step(job, 'lists', 'Check: what is wrong with each list.', columns) %}
  SELECT
    {{ probe_sql.carry('l', columns) }}
    {% if job.truth %}
    {{ probe_sql.bigint(1) }} AS listed,
    {% endif %}
    COALESCE(l.problem, CASE WHEN l.repeats_position = 1 AND c.position IS NOT NULL
      THEN {{ probe_sql.message('has two items at position {c.position' ~ (' - 1' if job.options.first_rank == 0)
        ~ '}. The usual cause is several runs or requests under one query id (-c run=, -c query=)') }}
    END) AS problem
  FROM list_summaries AS l
  LEFT JOIN clashes AS c ON {{ probe_sql.same('c', 'l', keys) }}
  {% endcall %}
{% endmacro %}
