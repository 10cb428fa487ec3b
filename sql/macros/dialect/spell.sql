{# Everything that differs between engines goes through the table in spellings.sql. #}

{% macro dialect() %}{{ return(var('probe_sql_dialect', target.type)) }}{% endmacro %}

{% macro spelling(name) %}
  {% set row = probe_sql.spellings()[name] %}
  {{ return(row.get(probe_sql.dialect(), row['duckdb'])) }}
{% endmacro %}

{% macro spell(name, first='', second='') %}
  {{ return(probe_sql.spelling(name).format(first, second)) }}
{% endmacro %}

{% macro text(value) %}{{ probe_sql.spell('text', value) }}{% endmacro %}
{% macro readable(value) %}{{ probe_sql.spell('readable', value) or probe_sql.text(value) }}{% endmacro %}
{% macro double(value) %}{{ probe_sql.spell('double', value) }}{% endmacro %}
{% macro bigint(value) %}{{ probe_sql.spell('bigint', value) }}{% endmacro %}
{% macro total(value) %}{{ probe_sql.spell('sum', value) }}{% endmacro %}
{% macro ln(value) %}{{ probe_sql.spell('ln', value) }}{% endmacro %}
{% macro log2(value) %}{{ probe_sql.spell('log2', value) }}{% endmacro %}
{% macro by_bytes(value) %}{{ probe_sql.spell('byte_order', value) }}{% endmacro %}
