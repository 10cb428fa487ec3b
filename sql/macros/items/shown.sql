{#
  `shown`: one row per item in the top of a list, for the metrics that look beyond the judged ones.
  A column is there only when a metric's SQL names it.

    position
    grade                                NULL when it has no judgment
    popularity, all_popularity, catalogue
    steps, similarity                    to the nearest relevant item: in the hierarchy, and by cosine
    category_pairs, category_distance    of the items above it: how many have a category, and another one
    embedding_pairs, embedding_distance  likewise, with the sum of 1 - cosine
#}
{% macro shown(job) %}
  {% set keys = job.list_keys + ['item_id'] %}
  {% set size = probe_sql.catalogue_size(job, job.size_from) %}
  {% set earlier = 'ROW_NUMBER() OVER (PARTITION BY ' ~ probe_sql.columns_of('s', job.list_keys) ~ ', %s ORDER BY s.position) - 1' %}
  {% set categorised = earlier | format(probe_sql.flag('i.category IS NULL')) %}
top_items AS (
  SELECT
    {{ probe_sql.carry('r', keys) }}
    {% set position = 'COALESCE(r.logged_position, r.position)' if job.sorted_with_gaps else 'r.position' %}
    {{ position if job.sorted else 'MIN(r.position)' }} AS position,
  FROM {{ 'sorted_items' if job.sorted else 'ranking_rows' }} AS r
  WHERE {{ position }} BETWEEN 1 AND {{ job.shown_depth or probe_sql.largest() }}
  {{ probe_sql.group_by('r', keys) if not job.sorted else '' }}
),
{{ probe_sql.nearest_relevant(job) if 's.steps' in job.uses else '' }}
{{ probe_sql.embedding_distances(job) if 's.embedding_' in job.uses else '' }}
shown AS (
  SELECT
    {{ probe_sql.carry('s', keys + ['position']) }}
    {% if 's.grade' in job.uses %}
    t.grade AS grade,
    {% endif %}
    {% if 's.popularity' in job.uses %}
    COALESCE(p.popularity, 0) AS popularity,
    {% endif %}
    {% if 's.catalogue' in job.uses %}
    popularity_checks.all_popularity AS all_popularity,
    {{ size.sql }} AS catalogue,
    {% endif %}
    {% if 's.steps' in job.uses %}
    n.steps AS steps, n.similarity AS similarity,
    {% endif %}
    {% if 's.category_' in job.uses %}
    CASE WHEN i.category IS NOT NULL THEN {{ categorised }} END AS category_pairs,
    CASE WHEN i.category IS NOT NULL THEN {{ categorised }} - ({{ earlier | format('i.category') }}) END AS category_distance,
    {% endif %}
    {% if 's.embedding_' in job.uses %}
    d.pairs AS embedding_pairs, d.distance AS embedding_distance,
    {% endif %}
    {{ probe_sql.flag(probe_sql.unknown_in_shown(job) or 'FALSE') }} AS is_unknown,
  FROM top_items AS s
  {% for table, alias, column in [('placed', 't', 's.grade'), ('nearest_relevant', 'n', 's.steps'), ('embedding_distances', 'd', 's.embedding_')]
    if column in job.uses %}
  LEFT JOIN {{ table }} AS {{ alias }} ON {{ probe_sql.same(alias, 's', keys) }}
  {% endfor %}
  {% if job.attributes | reject('in', ['age', 'published']) | list %}
  LEFT JOIN items AS i ON i.item_id = s.item_id
  {% endif %}
  {% if 's.popularity' in job.uses %}
  LEFT JOIN item_popularity AS p ON p.item_id = s.item_id
  {% endif %}
  {% if 's.catalogue' in job.uses %}
  CROSS JOIN popularity_checks
  {{ size.join }}
  {% endif %}
),
  {% if job.parts_of.shown %}
shown_scores AS (
  SELECT
    {{ probe_sql.carry('s', job.list_keys) }}
    {{ probe_sql.metric_aggregates(job, 'shown') }}
    {% if probe_sql.unknown_in_shown(job) %}
    COUNT(*) AS looked_up,
    SUM(s.is_unknown) AS unknown_items,
    {% endif %}
  FROM shown AS s
  {{ probe_sql.group_by('s', job.list_keys) }}
),
  {% endif %}
{% endmacro %}

{# The condition under which a metric finds nothing on a shown item. #}
{% macro unknown_in_shown(job) %}
  {{ return((['i.category IS NULL'] * ('category' in job.attributes) + ['i.norm IS NULL'] * ('embedding' in job.attributes)
    + ['i.item_id IS NULL'] * ('parent' in job.attributes) + ['p.item_id IS NULL'] * ('s.popularity' in job.uses)) | join(' OR ')) }}
{% endmacro %}

{% macro nearest_relevant(job) %}
  {% set keys = job.list_keys + ['item_id'] %}
  {% set by_parent, by_meaning = 'parent' in job.attributes, 'embedding' in job.attributes %}
nearest_relevant AS (
  SELECT
    {{ probe_sql.carry('p', keys) }}
    {{ probe_sql.bigint('MIN(p.steps)') }} AS steps,
    {{ probe_sql.smaller(1, 'MAX(p.similarity)') }} AS similarity,
  FROM (
    SELECT
      {{ probe_sql.carry('s', keys) }}
      {{ probe_sql.steps_between('s', 't') if by_parent else 'CASE WHEN s.item_id = t.item_id THEN 0 END' }} AS steps,
      {{ probe_sql.cosine('s', 't') if by_meaning else probe_sql.double('NULL') }} AS similarity,
    {% for table, alias in [('top_items', 's'), ('placed', 't')] %}
    {{ 'FROM' if loop.first else 'JOIN' }} (
      SELECT
        {{ probe_sql.carry('x', keys) }}
        {% for step in range(1, probe_sql.steps_of_credit() + 1) if by_parent %}l.ancestor_{{ step }} AS ancestor_{{ step }}, {% endfor %}
        {{ probe_sql.carry('i', ['embedding', 'norm']) if by_meaning else '' }}
      FROM {{ table }} AS x
      {{ 'LEFT JOIN lineage AS l ON l.item_id = x.item_id' if by_parent else '' }}
      {{ 'LEFT JOIN items AS i ON i.item_id = x.item_id' if by_meaning else '' }}
      {{ 'WHERE ' ~ probe_sql.is_relevant(job, 'x.grade') if loop.last else '' }}
    ) AS {{ alias }}{{ ' ON ' ~ probe_sql.same('t', 's', job.list_keys) if loop.last else '' }}
    {% endfor %}
  ) AS p
  {{ 'WHERE p.steps IS NOT NULL' if not by_meaning else '' }}
  {{ probe_sql.group_by('p', keys) }}
),
{% endmacro %}

{% macro embedding_distances(job) %}
  {% set keys = job.list_keys + ['item_id'] %}
top_embeddings AS (
  SELECT {{ probe_sql.carry('s', keys + ['position']) }}{{ probe_sql.carry('i', ['embedding', 'norm']) }}
  FROM top_items AS s
  JOIN items AS i ON i.item_id = s.item_id
  WHERE i.norm IS NOT NULL
),
embedding_distances AS (
  SELECT
    {{ probe_sql.carry('p', keys) }}
    COUNT(*) AS pairs,
    SUM(CASE WHEN p.cosine < 0 THEN 1 WHEN p.cosine > 1 THEN 0 ELSE 1 - p.cosine END) AS distance,
  FROM (
    SELECT {{ probe_sql.carry('a', keys) }}{{ probe_sql.cosine('a', 'b') }} AS cosine
    FROM top_embeddings AS a
    JOIN top_embeddings AS b ON {{ probe_sql.same('b', 'a', job.list_keys) }}
    WHERE b.position < a.position
  ) AS p
  {{ probe_sql.group_by('p', keys) }}
),
{% endmacro %}
