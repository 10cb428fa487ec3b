{#
  The checks of whole lists. Positions are checked in blocks, a bit each: one repeats exactly when a
  block has more rows than bits. Only such lists are read again, to tell two items at a position
  from a row logged twice. Where that would mean reading the whole log again, each block keeps its items in place of that.
#}

{% macro list_blocks(job) %}
  {% set lists, alike = job.lists, job.key.list + job.key.properties %}
  {% set groups_by_problem = probe_sql.spelling('sorts_for_text_min') %}
  {% call probe_sql.step(job, 'list_blocks', 'Check: one pass over the rankings looks at every list.') %}
  SELECT
    {{ probe_sql.carry('r', alike) }}
    {% for name in probe_sql.those({'seconds': job.filters.every or probe_sql.keeps_own_time(job), 'is_date': job.filters.every and job.filters.zone}) + probe_sql.dropped_time(job) %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if lists.has_floor %}
    {{ probe_sql.score_floor(job) }} AS score_floor,
    {% elif job.needs.list_length and not lists.sorted %}
    MAX(r.position) AS position,
    {% endif %}
    {% for name, count in probe_sql.list_counts(job).items() %}
    {{ count }} AS {{ name }},
    {% endfor %}
    {% if probe_sql.limits_logged_grades(job) %}
    MAX(r.grade) AS top_grade,
    {% endif %}
    {% if lists.has_ranks and lists.reads_twice %}
    {{ probe_sql.spell('showings', 'r.position', 'r.item_id') }} AS showings,
    {% endif %}
    {% if probe_sql.counts_queryless(job) %}
    COUNT(*) AS logged_rows,
    {% endif %}
    {% if 'late_starts' in job.audit.guards %}
    MIN({{ probe_sql.unless_on_later_page(job, 'r.position') }}) AS first_position,
    {% endif %}
    {% if 'flat_scores' in job.audit.guards %}
    CASE WHEN COUNT(r.score) > 1 AND MIN(r.score) = MAX(r.score) THEN 1 ELSE 0 END AS is_flat,
    {% endif %}
    {% if lists.has_ranks %}
    CASE WHEN {{ probe_sql.spell('repeats_position', 'r.position') or 'COUNT(r.position) <> ' ~ probe_sql.spell('positions_in_block', 'r.position') }} THEN 1 ELSE 0 END AS repeats_position,
    {% endif %}
    {{ probe_sql.gathered_pages(job) }}
    {% if probe_sql.untimed_column(job) %}
    {{ probe_sql.only_untimed() }} AS is_unplaced,
    {% endif %}
    {% set problem = 'r.problem' if groups_by_problem else probe_sql.spell('rare_min', 'r.problem') %}
    {% if probe_sql.numbered_beside(job, job.sources, 'item') %}COALESCE({{ problem }}, {{ probe_sql.padded_list(job) }}){% else %}{{ problem }}{% endif %} AS problem
  FROM ranking_rows AS r
    {% if lists.has_floor and job.truth and not job.needs.shown and not probe_sql.finds_kth_score(job) %}
  LEFT JOIN truth AS t ON {{ probe_sql.same('t', 'r', job.key.truth + ['item_id']) }}
    {% endif %}
  GROUP BY {{ probe_sql.columns_of('r', alike + probe_sql.those({'problem': groups_by_problem})) }}
    {%- if lists.has_ranks %}, {{ probe_sql.spell('position_block', 'r.position') }}{% endif %}
  {% endcall %}
{% endmacro %}

{% macro limits_logged_grades(job) %}{{ return(job.needs.max_grade and not job.truth) }}{% endmacro %}

{% macro list_evidence(job) %}
  {{- probe_sql.gathered_pages(job, of_blocks=true).rstrip() }}
  {% if probe_sql.counts_queryless(job) %}
    {{ probe_sql.bigint('SUM(r.logged_rows)') }} AS logged_rows,
  {% endif %}
  {% if 'late_starts' in job.audit.guards %}
    CASE WHEN MIN(r.first_position) > 1 THEN 1 WHEN MIN(r.first_position) = 1 THEN 0 END AS starts_late,
  {% endif %}
  {% if 'flat_scores' in job.audit.guards %}
    MIN(r.is_flat) AS is_flat,
  {% endif %}
  {% if probe_sql.limits_logged_grades(job) %}
    MAX(r.top_grade) AS top_grade,
  {% endif %}
  {% if job.lists.has_ranks and job.lists.reads_twice %}
    MIN(CASE WHEN r.repeats_position = 1 THEN {{ probe_sql.spell('first_clash', 'r.showings') }} END) AS clash,
  {% elif job.lists.has_ranks %}
    MAX(r.repeats_position) AS repeats_position,
  {% elif job.truth %}
    {{ probe_sql.bigint(1) }} AS listed,
  {% endif %}
    {{ probe_sql.unplaced_rows(job, job.key.properties) }}
  {% if job.key.properties %}
    COALESCE({{ probe_sql.spell('rare_min', 'r.problem') }}, CASE
      {{ probe_sql.when_not_constant(job, job.key.properties) }}
    END) AS problem,
  {% else %}
    {{ probe_sql.spell('rare_min', 'r.problem') }} AS problem,
  {% endif %}
{% endmacro %}

{% macro clashes(job) %}
  {% set keys = job.key.list %}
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
    WHERE l.repeats_position > 0{{ probe_sql.spell('if_any', 'list_summaries WHERE repeats_position > 0') }}
    GROUP BY {{ probe_sql.columns_of('r', keys + ['position']) }}
    HAVING MIN(r.item_id) <> MAX(r.item_id)
  ) AS c
  GROUP BY {{ probe_sql.columns_of('c', keys) }}
  {% endcall %}
{% endmacro %}

{% macro check_lists(job) %}
  {% if not job.lists.has_ranks %}{{ return(none) }}{% endif %}
  {% set columns, is_joined = probe_sql.supersede(job, 'lists', 'list_summaries'), not job.lists.reads_twice %}
  {% set clash = 'c.position' if is_joined else 'l.clash' %}
  {% set has_clash = ('l.repeats_position = 1 AND ' if is_joined else '') ~ clash ~ ' IS NOT NULL' %}
  {% do probe_sql.clashes(job) if is_joined %}
  {% call probe_sql.step(job, 'lists', 'Check: what is wrong with each list.', columns) %}
  SELECT
    {{ probe_sql.carry('l', columns + probe_sql.evidence_of_lists(job)) }}
    {% if job.truth %}
    {{ probe_sql.bigint(1) }} AS listed,
    {% endif %}
    COALESCE(l.problem, CASE{{ probe_sql.when_bad_pages(job, has_clash, clash) }} WHEN {{ has_clash }}
      THEN {{ probe_sql.message('has two items at position {' ~ clash ~ (' - 1' if job.options.first_rank == 0)
        ~ '}. The usual cause is several runs or requests under one query id (-c run=, -c query=)') }}
    END) AS problem
  FROM list_summaries AS l
    {% if is_joined %}
  LEFT JOIN clashes AS c ON {{ probe_sql.same('c', 'l', job.key.list) }}
    {% endif %}
  {% endcall %}
{% endmacro %}
