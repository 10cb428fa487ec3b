{#
  The functions that `probe-sql install` creates, by name: the statements that create each, and a
  query whose rows describe what now has that name. Every body of ours holds "probe-sql:".
#}
{% macro native_functions(schema=none) %}
  {% set functions = {} %}
  {% for name, parameters in probe_sql.native_signatures().items() %}
    {% set arguments = [] %}
    {% for parameter in parameters %}
      {% do arguments.append('$%d' | format(loop.index) if probe_sql.dialect() == 'redshift' else probe_sql.identifier(parameter)) %}
    {% endfor %}
    {% set body = (probe_sql['native_' ~ name] if name in ('hit_rate', 'mrr', 'probe') else probe_sql[name])(*arguments) %}
    {% do functions.update({name: {
      'create': probe_sql.create_function(schema ~ '.' ~ name if schema else name, arguments, body),
      'existing': probe_sql.existing_function(schema, name),
    } }) %}
  {% endfor %}
  {{ return(functions) }}
{% endmacro %}

{% macro native_signatures() %}
  {% set signatures = {
    'reciprocal_rank': ['rank'],
    'probe_score': ['rank', 'candidates', 'alpha'],
    'popularity_weight': ['popularity', 'beta'],
  } %}
  {# Only DuckDB lets a function of plain SQL aggregate. #}
  {% if probe_sql.dialect() == 'duckdb' %}
    {% do signatures.update({'hit_rate': ['rank', 'k'], 'mrr': ['rank'], 'probe': ['rank', 'candidates', 'popularity', 'alpha', 'beta']}) %}
  {% endif %}
  {{ return(signatures) }}
{% endmacro %}

{% macro native_hit_rate(rank, k) -%}
  AVG({{ probe_sql.in_range([probe_sql.rank_range(rank)], probe_sql.double(probe_sql.flag(probe_sql.within(k, rank)))) }})
{%- endmacro %}

{% macro native_mrr(rank) -%}
  AVG({{ probe_sql.reciprocal_rank(rank) }})
{%- endmacro %}

{% macro native_probe(rank, candidates, popularity, alpha, beta) -%}
  {%- set weight = probe_sql.popularity_weight(popularity, beta) -%}
  {{ probe_sql.ratio('SUM(%s * %s)' | format(weight, probe_sql.probe_score(rank, candidates, alpha)), 'SUM(%s)' | format(weight)) }}
{%- endmacro %}

{% macro create_function(name, arguments, body) %}
  {% set dialect = probe_sql.dialect() %}
  {% set double = {'bigquery': 'FLOAT64', 'postgres': 'DOUBLE PRECISION', 'redshift': 'DOUBLE PRECISION'}.get(dialect, 'DOUBLE') %}
  {% set typed = ([double] * arguments | length) | join(', ') if dialect == 'redshift' else arguments | join(' ' ~ double ~ ', ') ~ ' ' ~ double %}
  {% set function = 'CREATE OR REPLACE FUNCTION {name}({typed}) RETURNS {double} ' %}
  {{ return({
    'duckdb': 'CREATE OR REPLACE MACRO {name}({plain}) AS\n  {body}',
    'clickhouse': 'CREATE OR REPLACE FUNCTION {name} AS ({plain}) ->\n  {body}',
    'postgres': function ~ 'IMMUTABLE PARALLEL SAFE LANGUAGE sql AS $$ SELECT\n  {body} $$',
    'redshift': function ~ 'IMMUTABLE AS $$ SELECT\n  {body} $$ LANGUAGE sql',
    'snowflake': function ~ 'AS $$\n  {body} $$',
    'bigquery': function ~ 'AS (\n  {body})',
  }.get(dialect, function ~ "COMMENT 'probe-sql: ranking metrics' RETURN\n  {body}").format(
    name=name, plain=arguments | join(', '), typed=typed, double=double, body=body)) }}
{% endmacro %}

{% macro existing_function(schema, name) %}
  {% set dialect = probe_sql.dialect() %}
  {% if schema and dialect == 'clickhouse' %}{{ probe_sql.refuse('--schema: functions on ClickHouse belong to no database.') }}{% endif %}
  {% if not schema and dialect in ('bigquery', 'trino') %}{{ probe_sql.refuse('On ' ~ dialect ~ ', say where the functions go with --schema.') }}{% endif %}
  {% set parts = schema.split('.') if schema else [] %}
  {% set in_postgres = "SELECT p.prosrc FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace WHERE p.proname = '{name}' AND LOWER(n.nspname) = LOWER({schema})" %}
  {% set in_spark = 'DESCRIBE FUNCTION EXTENDED {prefix}{name}' %}
  {{ return({
    'duckdb': "SELECT macro_definition FROM duckdb_functions() WHERE LOWER(function_name) = '{name}' AND LOWER(schema_name) = LOWER({schema}) AND LOWER(database_name) = LOWER({database})",
    'clickhouse': "SELECT create_query FROM system.functions WHERE name = '{name}'",
    'postgres': in_postgres,
    'redshift': in_postgres,
    'snowflake': "SELECT function_definition FROM {catalog}information_schema.functions WHERE LOWER(function_name) = '{name}' AND LOWER(function_schema) = LOWER({schema})",
    'bigquery': "SELECT routine_definition FROM {prefix}INFORMATION_SCHEMA.ROUTINES WHERE routine_name = '{name}'",
    'trino': "SHOW FUNCTIONS FROM {written} LIKE '{name}'",
    'spark': in_spark,
    'databricks': in_spark,
  }[dialect].format(
    name=name, written=schema, prefix=schema ~ '.' if schema else '', catalog=parts[0] ~ '.' if parts | length > 1 else '',
    schema=probe_sql.literal(parts[-1].strip('"')) if parts else 'CURRENT_SCHEMA()',
    database=probe_sql.literal(parts[0].strip('"')) if parts | length > 1 else 'CURRENT_DATABASE()')) }}
{% endmacro %}
