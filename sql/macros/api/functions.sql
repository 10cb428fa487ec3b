{#
  The functions that `probe-sql install` creates, by name: the statements that create each, and a
  query whose rows describe what now has that name. Every body of ours holds "probe-sql:".
#}
{% macro native_functions(schema=none) %}
  {% set functions = {} %}
  {% for name, parameters in probe_sql.native_signatures().items() %}
    {% set arguments = [] %}
    {% for parameter in parameters %}
      {% do arguments.append('$' ~ loop.index if probe_sql.dialect() == 'redshift' else probe_sql.identifier(parameter)) %}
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
  AVG(CASE
    {{ probe_sql.stop_at_bad_rank(rank) }}
    WHEN {{ probe_sql.within(k, rank) }} THEN {{ probe_sql.double(1) }}
    ELSE 0
  END)
{%- endmacro %}

{% macro native_mrr(rank) -%}
  AVG({{ probe_sql.reciprocal_rank(rank) }})
{%- endmacro %}

{% macro native_probe(rank, candidates, popularity, alpha, beta) -%}
  {%- set weight = probe_sql.popularity_weight(popularity, beta) -%}
  SUM({{ weight }} * {{ probe_sql.probe_score(rank, candidates, alpha) }})
  / NULLIF(SUM({{ weight }}), 0)
{%- endmacro %}
