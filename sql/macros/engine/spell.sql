{# Everything that differs between engines goes through the table in spellings.sql. #}

{% macro dialect() %}{{ return(var('probe_sql_dialect', target.type)) }}{% endmacro %}

{% macro spelling(name) %}
  {% set row = probe_sql.spellings()[name] %}
  {{ return(row.get(probe_sql.dialect(), row['duckdb'])) }}
{% endmacro %}

{% macro spell(name, first='', second='', third='') %}
  {{ return(probe_sql.spelling(name).format(first, second, third)) }}
{% endmacro %}

{% macro text(value) %}{{ return(probe_sql.spell('text', value)) }}{% endmacro %}
{% macro readable(value) %}{{ return(probe_sql.spell('readable', value) or probe_sql.text(value)) }}{% endmacro %}
{% macro double(value) %}{{ return(probe_sql.spell('double', value)) }}{% endmacro %}
{% macro bigint(value) %}{{ return(probe_sql.spell('bigint', value)) }}{% endmacro %}
{% macro total(value) %}{{ return(probe_sql.spell('sum', value)) }}{% endmacro %}
{% macro ln(value) %}{{ return(probe_sql.spell('ln', probe_sql.double(value))) }}{% endmacro %}

{# Both sides are doubles, as some engines round a quotient of anything else. Empty over 0. #}
{% macro ratio(numerator, denominator) %}
  {{ return(probe_sql.double(numerator) ~ ' / NULLIF(' ~ probe_sql.double(denominator) ~ ', 0)') }}
{% endmacro %}

{# LEAST treats NULL differently from engine to engine. #}
{% macro smaller(first, second) %}
  {{ return('CASE WHEN %s < %s THEN %s ELSE %s END' | format(first, second, first, second)) }}
{% endmacro %}

{% macro flag(condition) %}{{ return('CASE WHEN ' ~ condition ~ ' THEN 1 ELSE 0 END') }}{% endmacro %}

{# Constant rows, as a SELECT. Each row is a list of SQL literals. #}
{% macro constant_rows(names, rows) -%}
  {% set style = probe_sql.spelling('rows') %}
  {% set first = [] %}
  {% for name in names %}{% do first.append(('c%d' | format(loop.index) if style == 'function' and rows | length > 1 else rows[0][loop.index0]) ~ ' AS ' ~ name) %}{% endfor %}
  {% if rows | length == 1 or style == 'union' %}
  SELECT {{ first | join(', ') }}
  {% for row in rows[1:] %}
  UNION ALL SELECT {{ row | join(', ') }}
  {% endfor %}
  {% elif style == 'structs' %}
  SELECT * FROM UNNEST([STRUCT({{ first | join(', ') }})
    {% for row in rows[1:] %}
    , STRUCT({{ row | join(', ') }})
    {% endfor %}
  ])
  {% else %}
  {{ 'SELECT * FROM (VALUES' if style == 'values' else 'SELECT %s FROM values(' | format(first | join(', ')) }}
    {% for row in rows %}
    ({{ row | join(', ') }}),
    {% endfor %}
  ){{ ' AS v (%s)' | format(names | join(', ')) if style == 'values' else '' }}
  {% endif %}
{%- endmacro %}
