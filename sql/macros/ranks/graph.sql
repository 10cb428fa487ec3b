{# What a knowledge graph says about a prediction: whether it is a fact, its candidates, its target's degree. #}

{% macro graph_steps(job) %}
triple_rows AS (
  {% for table in job.triples %}
  {{ 'UNION ALL' if not loop.first else '' }}
  SELECT
    r.in_head AS head, r.in_relation AS relation, r.in_tail AS tail,
    {{ 1 if table.option == 'train' else 0 }} AS in_training,
    CASE WHEN r.in_head IS NULL OR r.in_relation IS NULL OR r.in_tail IS NULL
      THEN {{ probe_sql.message(table.label ~ ': the triple ({}, {}, {}) is incomplete.', ['r.in_head', 'r.in_relation', 'r.in_tail']) }}
    END AS problem,
  FROM (
    SELECT
      {{ probe_sql.read_triple(job, table.columns) }}
    FROM {{ table['from'] }}
  ) AS r
  {% endfor %}
),
graph_checks AS (
  SELECT
    MIN(t.head) AS example_item,
    MIN(t.relation) AS example_relation,
    COALESCE(MIN(t.problem), CASE WHEN COUNT(*) = 0 THEN {{ probe_sql.literal(job.triples[0].label ~ ': no rows.') }} END) AS problem,
  FROM triple_rows AS t
),
  {% if job.closed_graph or job.from_scores or job.candidates_from == 'graph' %}
facts AS (
  SELECT DISTINCT t.head AS head, t.relation AS relation, t.tail AS tail FROM triple_rows AS t
),
  {% endif %}
  {% if job.candidates_from == 'graph' %}
{{ probe_sql.answers_in('facts', 'known', []) }}
  {% if not job.closed_graph %}
-- A run's own triples are facts too, for that run alone.
new_facts AS (
  SELECT DISTINCT {{ probe_sql.carry('r', job.run_keys + ['head', 'relation', 'tail']) }}
  FROM rank_rows AS r
  LEFT JOIN facts AS f ON {{ probe_sql.same('f', 'r', ['head', 'relation', 'tail']) }}
  WHERE f.head IS NULL AND r.problem IS NULL
),
{{ probe_sql.answers_in('new_facts', 'new', job.run_keys) }}
  {% endif %}
  {% endif %}
  {% if job.needs_degrees %}
-- How often training has an entity at either end: in one relation, and in all.
relation_degrees AS (
  SELECT e.anchor AS item_id, e.relation AS relation, {{ probe_sql.spell('nullable', 'COUNT(*)') }} AS degree
  FROM ({{ probe_sql.ends('triple_rows', ['in_training']) }}
  ) AS e
  WHERE e.in_training = 1
  GROUP BY e.anchor, e.relation
),
degrees AS (
  SELECT d.item_id AS item_id, SUM(d.degree) AS degree FROM relation_degrees AS d GROUP BY d.item_id
),
  {% endif %}
{% endmacro %}

{# Each triple as two questions: given the anchor and the relation, what is on that side? #}
{% macro ends(triples, keys) %}
    SELECT {{ probe_sql.carry('t', keys) }}t.head AS anchor, t.relation AS relation, 'tail' AS side, t.tail AS answer FROM {{ triples }} AS t
    UNION ALL
    SELECT {{ probe_sql.carry('t', keys) }}t.tail AS anchor, t.relation AS relation, 'head' AS side, t.head AS answer FROM {{ triples }} AS t
{% endmacro %}

{% macro answers_in(triples, prefix, keys) %}
{{ prefix }}_answers AS (
  SELECT {{ probe_sql.carry('e', keys + ['anchor', 'relation', 'side']) }}COUNT(*) AS answers
  FROM ({{ probe_sql.ends(triples, keys) }}
  ) AS e
  {{ probe_sql.group_by('e', keys + ['anchor', 'relation', 'side']) }}
),
{{ prefix }}_entities AS (
  SELECT {{ probe_sql.carry('a', keys) }}COUNT(DISTINCT a.anchor) AS entities
  FROM {{ prefix }}_answers AS a
  {% if prefix == 'new' %}
  LEFT JOIN (SELECT DISTINCT k.anchor AS anchor FROM known_answers AS k) AS old ON old.anchor = a.anchor
  WHERE old.anchor IS NULL
  {% endif %}
  {{ probe_sql.group_by('a', keys) }}
),
{% endmacro %}

{# Every entity, less the other true answers to the question. #}
{% macro graph_candidates(job) %}
  {{ return('known_entities.entities - COALESCE(ka.answers, 0) + 1'
    ~ ('' if job.closed_graph else ' + COALESCE(ne.entities, 0) - COALESCE(na.answers, 0)')) }}
{% endmacro %}

{% macro graph_joins(job) %}
  {% if job.closed_graph %}
  LEFT JOIN facts AS f ON {{ probe_sql.same('f', 'r', ['head', 'relation', 'tail']) }}
  CROSS JOIN graph_checks
  {% endif %}
  {% if job.candidates_from == 'graph' %}
  LEFT JOIN known_answers AS ka ON {{ probe_sql.same('ka', 'r', ['anchor', 'relation', 'side']) }}
  CROSS JOIN known_entities
  {% if not job.closed_graph %}
  LEFT JOIN new_answers AS na ON {{ probe_sql.same('na', 'r', job.run_keys + ['anchor', 'relation', 'side']) }}
  {{ 'LEFT JOIN new_entities AS ne ON ' ~ probe_sql.same('ne', 'r', job.run_keys) if job.run_keys else 'CROSS JOIN new_entities AS ne' }}
  {% endif %}
  {% endif %}
{% endmacro %}
