{% macro steps_of_credit() %}{{ return(8) }}{% endmacro %}

{# `lineage`: each item's ancestors, nearest first. #}
{% macro lineage() %}
  {% set steps, doublings = probe_sql.steps_of_credit(), probe_sql.spelling('doublings') %}
lineage AS (
  SELECT
    i1.item_id AS item_id,
    {% for step in range(1, steps + 1) %}
    i{{ step }}.parent AS ancestor_{{ step }},
    {% endfor %}
  FROM items AS i1
  {% for step in range(2, steps + 1) %}
  LEFT JOIN items AS i{{ step }} ON i{{ step }}.item_id = i{{ step - 1 }}.parent
  {% endfor %}
),
-- Each step looks twice as far up. An item that still has an ancestor in the end is in a cycle.
far_ancestors_0 AS (
  SELECT l.item_id AS item_id, l.ancestor_{{ steps }} AS ancestor FROM lineage AS l WHERE l.ancestor_{{ steps }} IS NOT NULL
),
  {% for round in range(doublings) %}
far_ancestors_{{ round + 1 }} AS (
  SELECT DISTINCT a.item_id AS item_id, b.ancestor AS ancestor
  FROM far_ancestors_{{ round }} AS a
  JOIN far_ancestors_{{ round }} AS b ON b.item_id = a.ancestor
),
  {% endfor %}
cycle_checks AS (
  SELECT
    CASE WHEN COUNT(*) > 0 THEN {{ probe_sql.message('--items: item {} is its own ancestor, or has %d or more levels below it.' | format(steps * 2 ** doublings), ['MIN(a.ancestor)']) }} END AS problem,
  FROM far_ancestors_{{ doublings }} AS a
),
{% endmacro %}

{# How far apart two items are, where one descends from the other. #}
{% macro steps_between(first, second) -%}
  CASE WHEN {{ first }}.item_id = {{ second }}.item_id THEN 0
    {% for step in range(1, probe_sql.steps_of_credit() + 1) %}
        WHEN {{ first }}.ancestor_{{ step }} = {{ second }}.item_id OR {{ second }}.ancestor_{{ step }} = {{ first }}.item_id THEN {{ step }}
    {% endfor %}
      END
{%- endmacro %}
