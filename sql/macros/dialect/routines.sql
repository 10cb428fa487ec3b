{# How each engine creates a function of plain SQL, and describes one that is there. #}

{% macro create_function(name, arguments, body) -%}
  {%- set dialect, double = probe_sql.dialect(), probe_sql.type_name('double') -%}
  {%- if dialect == 'duckdb' -%}
CREATE OR REPLACE MACRO {{ name }}({{ arguments | join(', ') }}) AS
  {{ body }}
  {%- elif dialect == 'clickhouse' -%}
CREATE OR REPLACE FUNCTION {{ name }} AS ({{ arguments | join(', ') }}) ->
  {{ body }}
  {%- else -%}
CREATE OR REPLACE FUNCTION {{ name }}(
    {%- for argument in arguments %}{{ argument ~ ' ' if dialect != 'redshift' }}{{ double }}{{ ', ' if not loop.last }}{% endfor -%}
) RETURNS {{ double }}
    {%- if dialect == 'postgres' %} IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT
  {{ body }} $$
    {%- elif dialect == 'redshift' %} IMMUTABLE AS $$ SELECT
  {{ body }} $$ LANGUAGE sql
    {%- elif dialect == 'snowflake' %} AS $$
  {{ body }} $$
    {%- elif dialect == 'bigquery' %} AS (
  {{ body }})
    {%- else %} COMMENT 'probe-sql: ranking metrics' RETURN
  {{ body }}
    {%- endif %}
  {%- endif %}
{%- endmacro %}

{% macro existing_function(schema, name) %}
  {% set dialect = probe_sql.dialect() %}
  {% if schema and dialect == 'clickhouse' %}{{ probe_sql.refuse('--schema: functions on ClickHouse belong to no database.') }}{% endif %}
  {% if not schema and dialect in ('bigquery', 'trino') %}{{ probe_sql.refuse('On ' ~ dialect ~ ', say where the functions go with --schema.') }}{% endif %}
  {% set path = schema.split('.') if schema else [] %}
  {% set own_schema = probe_sql.literal(path[-1].strip('"')) if path else 'CURRENT_SCHEMA()' %}
  {% set database = probe_sql.literal(path[0].strip('"')) if path[1:] else 'CURRENT_DATABASE()' %}
  {% set sql %}
    {% if dialect == 'duckdb' %}
    SELECT macro_definition FROM duckdb_functions()
    WHERE LOWER(function_name) = '{{ name }}' AND LOWER(schema_name) = LOWER({{ own_schema }}) AND LOWER(database_name) = LOWER({{ database }})
    {% elif dialect == 'clickhouse' %}
    SELECT create_query FROM system.functions WHERE name = '{{ name }}'
    {% elif dialect in ('postgres', 'redshift') %}
    SELECT p.prosrc FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace
    WHERE p.proname = '{{ name }}' AND LOWER(n.nspname) = LOWER({{ own_schema }})
    {% elif dialect == 'snowflake' %}
    SELECT function_definition FROM {{ path[0] ~ '.' if path[1:] }}information_schema.functions
    WHERE LOWER(function_name) = '{{ name }}' AND LOWER(function_schema) = LOWER({{ own_schema }})
    {% elif dialect == 'bigquery' %}
    SELECT routine_definition FROM {{ schema }}.INFORMATION_SCHEMA.ROUTINES WHERE routine_name = '{{ name }}'
    {% elif dialect == 'trino' %}
    SHOW FUNCTIONS FROM {{ schema }} LIKE '{{ name }}'
    {% else %}
    DESCRIBE FUNCTION EXTENDED {{ (path + [name]) | join('.') }}
    {% endif %}
  {% endset %}
  {{ return(sql | trim) }}
{% endmacro %}

{# Of 'text', 'double' or 'bigint', as a CAST names it. #}
{% macro type_name(kind) %}{{ return(probe_sql.spelling(kind).partition(' AS ')[2][:-1]) }}{% endmacro %}
