{# Clauses over a list of columns, such as a list's keys, which depends on the job. #}

{% macro columns_of(table, names) -%}
  {% for name in names %}{{ table }}.{{ name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# For a SELECT. ClickHouse would keep the table's alias in a column's name. #}
{% macro pick(table, names) -%}
  {%- set renamed = probe_sql.spelling('qualifies_names') -%}
  {% for name in names %}{{ table }}.{{ name }}{{ ' AS ' ~ name if renamed }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The same, ahead of other columns. #}
{% macro carry(table, names) %}{{ probe_sql.pick(table, names) }}{{ ', ' if names }}{% endmacro %}

{# Columns behind others, if there are any. Each is written on a line of its own, with a comma. #}
{% macro more(columns) %}
  {{ return(',\n    ' ~ columns.strip().rstrip(',') if columns.strip() else '') }}
{% endmacro %}

{% macro same(left, right, names) -%}
  {% for name in names %}{{ left }}.{{ name }} = {{ right }}.{{ name }}{{ ' AND ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro group_by(table, names) -%}
  {% if names %}GROUP BY {{ probe_sql.columns_of(table, names) }}{% endif %}
{%- endmacro %}

{% macro partition_by(table, names) -%}
  {% if names %}PARTITION BY {{ probe_sql.columns_of(table, names) }}{% endif %}
{%- endmacro %}

{% macro over(table, names) -%}
  OVER ({{ probe_sql.partition_by(table, names) }})
{%- endmacro %}
