{# The checks of the tables beside the runs. Each is a step of one row, whose `problem` refuses the whole job. #}

{% macro check_lookups(job) %}
  {% for step in job.audit.steps %}{% do probe_sql[step](job) %}{% endfor %}
{% endmacro %}

{% macro truth_checks(job) %}
  {% set table, max_grade = job.truth, job.needs.max_grade %}
  {% set is_graded = 'grade' in table.columns %}
  {% set has_query = 'query' in table.columns %}
  {% set row = probe_sql.message('an event of unit {r.unit_id} ' if job.credits else 'query {r.query_id} ') %}
  {% set is_unrated = 'r.grade IS NULL AND r.written_grade IS NULL' %}
  {% set relevant_rows %}COUNT({% if is_graded %}CASE WHEN {{ probe_sql.is_relevant('r.grade', job.options.min_grade) }} THEN 1 END{% else %}*{% endif %}){% endset %}
  {% call probe_sql.step(job, 'truth_checks', 'Check: the rows of the truth.') %}
  SELECT
    {{ relevant_rows }} AS relevant_rows,
    {% if 'itemless_events' in job.audit.counts %}
    COUNT(*) - COUNT(r.item_id) AS itemless_events,
    {% endif %}
    {% if 'last_event' in job.summary.spans %}
    MAX(r.seconds) AS last_event,
    {% endif %}
    {% if is_graded %}
    COUNT(CASE WHEN {{ is_unrated }}{% if table.has_empty_lists %} AND r.item_id IS NOT NULL{% endif %} THEN 1 END) AS unrated,
    {% endif %}
    {{ probe_sql.constant(table.label ~ ': ') }} || COALESCE(
      MIN(CASE
    {% if is_graded and 'unread' not in table.columns %}
        WHEN {{ is_unrated }} THEN NULL
    {% endif %}
    {% if job.credits %}
        WHEN r.seconds IS NULL{{ ' AND r.query_id IS NULL' if has_query }}
          THEN {{ row }} || CASE WHEN r.written_time IS NULL THEN {{ probe_sql.operand('has no time' ~ probe_sql.advice_on_rows(job, 'time')) }} ELSE {{ probe_sql.bad_time_message() }} END
    {% else %}
        WHEN r.query_id IS NULL
          THEN {{ probe_sql.message('item {r.item_id} has no query (-c query=){advice}', advice='. ' ~ probe_sql.within_advice() if table.option == 'clicks' else '') }}
    {% endif %}
    {% if 'run' in job.key.truth %}
        WHEN r.run = '' THEN {{ probe_sql.message('a click of query {r.query_id} names no run. To credit every click to all runs, add -c clicks.run=') }}
    {% endif %}
    {% if 'unread' in table.columns %}
        WHEN r.unread IS NOT NULL THEN {{ row }} || {{ probe_sql.unread_message() }}
    {% elif 'item' not in job.key.integer and not table.has_empty_lists %}
        WHEN r.item_id LIKE '["%]' OR r.item_id LIKE '[%,%]' OR r.item_id = '[]'
          THEN {{ probe_sql.message('the item {r.item_id} looks like an array. Say so with -c {source}.item=COLUMN[]', source=table.option) }}
        {{ probe_sql.when_spaced(job, table) if not job.options.allow_unmatched }}
    {% endif %}
        {{ probe_sql.when_padded(job, [table], ['query', 'item'] + probe_sql.those({'unit': job.credits})) }}
        WHEN r.item_id IS NULL
          THEN {{ 'NULL' if table.has_empty_lists else row ~ ' || ' ~ probe_sql.operand('has no item (-c item=)' ~ probe_sql.advice_on_rows(job, 'item')) if job.credits else probe_sql.message('query {r.query_id} has a row with no item (-c item=)') }}
    {% if is_graded %}
        WHEN r.written_grade IS NOT NULL AND {{ probe_sql.unless(probe_sql.valid_grade(max_grade)) }}
          THEN {{ row }} || {{ probe_sql.bad_grade_message(max_grade) }}
    {% endif %}
      END),
      CASE
    {% set is_filtered = probe_sql.truth_filters(job, '') %}
    {% set may_be_none = is_filtered and table.option == 'clicks' %}
        WHEN COUNT(*) = 0 THEN {{ 'NULL' if job.continues or may_be_none and job.options.allow_unmatched
          else probe_sql.no_rows(job.truth, '--since, --sample or --where' if is_filtered) ~ (" || ' If there were none, add --allow-unmatched.'" if may_be_none) }}
    {% if 'itemless_events' in job.audit.counts and not (job.options.allow_unmatched or job.continues) %}
        WHEN COUNT(r.item_id) = 0 THEN 'no event has an item. Name it with -c item=, or add --allow-unmatched.'
    {% endif %}
        {{ probe_sql.when_query_is_filler(job) if job.credits and has_query and not job.options.allow_unmatched }}
    {% if is_graded %}
        WHEN COUNT(r.grade) = 0 AND COUNT(r.item_id) > 0 THEN 'no row has a grade. If every row is relevant, add -c grade='
    {% endif %}
    {% if is_graded and table.option == 'relevance' and not (job.options.allow_unmatched or job.continues) %}
        WHEN {{ relevant_rows }} = 0
          THEN {{ probe_sql.message('nothing is relevant, as the highest grade is {MAX(r.grade)}. Check -c grade= and --min-grade, or add --allow-unmatched.') }}
    {% endif %}
      END
    ) AS problem
  FROM {{ 'event_rows' if job.credits else 'truth_rows' }} AS r
  {% endcall %}
{% endmacro %}

{% macro check_popularity_rows(job) %}
  {% set is_counted = 'popularity' in job.lookups.popularity.columns %}
  {% set is_bad = probe_sql.outside('r.popularity', 0, probe_sql.largest()) %}
  {% do probe_sql.supersede(job, 'popularity_rows', 'unchecked_popularity') %}
  {% call probe_sql.step(job, 'popularity_rows', 'Check: what is wrong with each row of the popularity.') %}
  SELECT
    r.item_id AS item_id,
    {% if is_counted %}
    CASE WHEN {{ is_bad }} THEN 0 ELSE r.popularity END AS popularity,
    {% endif %}
    CASE
      WHEN r.item_id IS NULL THEN 'a row has no item (-c item=).'
      {{ probe_sql.when_padded(job, [job.lookups.popularity], ['item']) }}
    {% if is_counted %}
      WHEN {{ is_bad }}
        THEN {{ probe_sql.message('item {r.item_id} has popularity "{r.written_popularity}", which is not a count (-c popularity=).') }}
    {% endif %}
    END AS problem
  FROM unchecked_popularity AS r
  {% endcall %}
{% endmacro %}

{% macro popularity_checks(job) %}
  {% call probe_sql.step(job, 'popularity_checks', 'Check: the popularity as a whole.') %}
  SELECT
    MIN(p.item_id) AS example_item,
    {{ probe_sql.constant(job.lookups.popularity.label ~ ': ') }} || COALESCE(MIN(p.problem), CASE WHEN COUNT(*) = 0 THEN 'no rows.' END) AS problem
  FROM item_popularity AS p
  {% endcall %}
{% endmacro %}

{% macro graph_checks(job) %}
  {% call probe_sql.step(job, 'graph_checks', "Check: the graph's triples.") %}
  SELECT
    MIN(t.head) AS example_item,
    MIN(t.relation) AS example_relation,
    COALESCE(
      MIN(CASE WHEN t.head IS NULL OR t.relation IS NULL OR t.tail IS NULL
        THEN CASE t.file_no{% for table in job.lookups.triples %} WHEN {{ loop.index }} THEN {{ probe_sql.constant(table.label) }}{% endfor %} END
          || {{ probe_sql.message(': the triple ({t.head}, {t.relation}, {t.tail}) is incomplete.') }}
      END),
      CASE WHEN COUNT(*) = 0 THEN {{ probe_sql.constant(job.lookups.triples[0].label ~ ': no rows.') }} END
    ) AS problem
  FROM triple_rows AS t
  {% endcall %}
{% endmacro %}

{% macro item_checks(job) %}
  {% set attributes = job.lookups.attributes %}
  {% set is_aged, has_embeddings = 'age' in attributes or 'published' in attributes, 'embedding' in attributes %}
  {% set dimensions %}NULLIF({{ probe_sql.spell('vector_size', 'r.embedding') }}, 0){% endset %}
  {% call probe_sql.step(job, 'item_checks', 'Check: the catalogue.') %}
  SELECT
    {{ probe_sql.double('COUNT(*)') }} AS size,
    MIN(r.item_id) AS example_item,
    {{ probe_sql.constant(job.lookups.catalogue.label ~ ': ') }} || COALESCE(
      MIN(CASE
        WHEN r.item_id IS NULL THEN 'a row has no item (-c item=).'
        {{ probe_sql.when_padded(job, [job.lookups.catalogue], ['item']) }}
    {% if is_aged %}
        WHEN r.written_age IS NOT NULL AND {{ probe_sql.outside('r.age', 0 if 'age' in attributes else -probe_sql.largest(), probe_sql.largest()) }}
          THEN {{ probe_sql.message('item {r.item_id} has "{r.written_age}", which is not {wanted}.',
            wanted='an age in days (-c age=)' if 'age' in attributes else 'a time (-c published=)') }}
    {% endif %}
    {% if attributes %}
        WHEN r.copies > 1 THEN {{ probe_sql.message('item {r.item_id} has more than one row.') }}
    {% endif %}
      END),
      CASE
        WHEN COUNT(*) = 0 THEN 'no rows.'
    {% if has_embeddings %}
        WHEN MIN(r.dimensions) <> MAX(r.dimensions)
          THEN {{ probe_sql.message('some embeddings have {MIN(r.dimensions)} numbers, and some {MAX(r.dimensions)}.') }}
        WHEN MAX(r.unusable) = 1 THEN 'an embedding holds something that is not a finite number.'
    {% endif %}
      END
    ) AS problem
  FROM (
    SELECT
      r.item_id AS item_id,
    {% if is_aged %}
      MIN(r.age) AS age,
      MIN(r.written_age) AS written_age,
    {% endif %}
    {% if has_embeddings %}
      MIN({{ dimensions }}) AS dimensions,
      MAX(CASE WHEN {{ dimensions }} IS NOT NULL AND {{ probe_sql.outside(probe_sql.spell('dot', 'r.embedding', 'r.embedding'), 0, '1e300') }} THEN 1 ELSE 0 END) AS unusable,
    {% endif %}
      COUNT(*) AS copies
    FROM item_rows AS r
    GROUP BY r.item_id
  ) AS r
  {% endcall %}
{% endmacro %}

{# Each step looks twice as far up. An item that still has an ancestor in the end is in a cycle. #}
{% macro cycle_checks(job) %}
  {% set steps, doublings = probe_sql.steps_of_credit() | last, probe_sql.spelling('doublings') %}
  {% call probe_sql.step(job, 'far_ancestors_0', 'Check: the ancestor ' ~ steps ~ ' levels up.') %}
  SELECT l.item_id AS item_id, l.ancestor_{{ steps }} AS ancestor
  FROM lineage AS l
  WHERE l.ancestor_{{ steps }} IS NOT NULL
  {% endcall %}
  {% for round in range(doublings) %}
  {% call probe_sql.step(job, 'far_ancestors_' ~ (round + 1), 'Check: twice as far.') %}
  SELECT DISTINCT a.item_id AS item_id, b.ancestor AS ancestor
  FROM far_ancestors_{{ round }} AS a
  JOIN {{ probe_sql.by_item('far_ancestors_' ~ round) }} AS b ON b.item_id = a.ancestor
  {% endcall %}
  {% endfor %}
  {% call probe_sql.step(job, 'cycle_checks', 'Check: no item is its own ancestor.') %}
  SELECT CASE WHEN COUNT(*) > 0
    THEN {{ probe_sql.message('--items: item {MIN(a.ancestor)} is its own ancestor, or has {levels} or more levels below it.', levels=steps * 2 ** doublings) }}
  END AS problem
  FROM far_ancestors_{{ doublings }} AS a
  {% endcall %}
{% endmacro %}
