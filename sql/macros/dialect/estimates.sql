{#
  PostgreSQL plans by guessing the size of each step. It loops over one that it takes for a single row, in
  quadratic time, and spends seconds compiling a statement that it takes for huge. It expects `flag = 1` to keep
  one row in 200, so the steps write `flag > 0`. The rest of what keeps its guesses in range is here.
#}

{# A step with a row for each item, to join on. Not knowing that, the planner expects each join to multiply the rows. #}
{% macro by_item(step) %}{{ probe_sql.spell('one_per_item', step) }}{% endmacro %}

{# To follow the SELECT of a reading step. The statistics lack the latest days, so a filter on them seems to keep one row. #}
{% macro expect_many(selects, tables) %}
  {% set is_filtered = selects | map(attribute='conditions', default=[]) | select | list or tables | selectattr('from.0', 'eq', '(') | list %}
  {% if is_filtered and probe_sql.spelling('phantom_rows') %}
  -- This adds no row, and keeps the planner from expecting only one.
  UNION ALL {{ probe_sql.spell('phantom_rows', (['NULL'] * probe_sql.those(selects[0].columns) | length) | join(', ')) }}
  {% endif %}
{% endmacro %}

{# Likewise. The planner would copy the reading of a number or a time from text into each place that uses it. #}
{% macro convert_once(tables) %}
  {% set converted = [] %}
  {% for table in tables %}
    {% for role, column in table.columns.items() if role in ('rank', 'score', 'grade', 'page', 'time', 'weight') and column.type in ('text', 'json', 'unknown') %}
      {% do converted.append(role) %}
    {% endfor %}
  {% endfor %}
  {{ probe_sql.spelling('fence') if converted }}
{% endmacro %}

{# The runner's two settings. dbt builds a model in the transaction in which it renders it. #}
{% macro set_planner_in_dbt() %}
  {% do run_query('SET LOCAL enable_nestloop = off; SET LOCAL jit = off') if adapter is defined and target.type == 'postgres' %}
{% endmacro %}
