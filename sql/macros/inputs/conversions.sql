{# A bound column as an id, a number or a grade. What cannot be read becomes NULL, for a check to report. #}

{% macro as_given(column) %}
  {% set sql = probe_sql.verbatim(column.sql) %}
  {{ return(sql if column.get('simple') else probe_sql.identifier(sql) if probe_sql.is_word(sql) else '(' ~ sql ~ ')') }}
{% endmacro %}

{% macro as_id(column, integer=false) %}
  {% if 'parts' in column %}{{ return(probe_sql.as_key(column.parts)) }}{% endif %}
  {% set sql = probe_sql.as_given(column) %}
  {% if integer %}
    {{ return(probe_sql.spell('nullable', sql)) }}
  {% elif column.type == 'boolean' %}
    {{ return(probe_sql.text("CASE WHEN %s THEN 'true' WHEN NOT %s THEN 'false' END" | format(sql, sql))) }}
  {% elif column.type == 'unknown' and column.get('joined') and probe_sql.spelling('is_float') %}
    {{ return('CASE WHEN %s THEN %s ELSE %s END' | format(probe_sql.spell('is_float', sql),
      probe_sql.as_id({'sql': probe_sql.as_number(column), 'type': 'number', 'simple': true}), probe_sql.as_id(dict(column, type='text')))) }}
  {% elif column.type == 'number' %}
    {# A data frame with a gap holds its integer ids as 7.0. #}
    {{ return('CASE WHEN %s = FLOOR(%s) AND ABS(%s) < 9e15 THEN %s ELSE %s END' | format(
      sql, sql, sql, probe_sql.text(probe_sql.bigint(sql)), probe_sql.readable(sql))) }}
  {% endif %}
  {{ return('NULLIF(' ~ probe_sql.text(sql) ~ ", '')") }}
{% endmacro %}

{# Bars inside the parts are doubled, so that no two keys read alike. #}
{% macro as_key(parts) %}
  {% set texts = [] %}
  {% for part in parts %}
    {% do texts.append('REPLACE(' ~ probe_sql.as_id(part) ~ ", '|', '||')") %}
  {% endfor %}
  {{ return(texts | join(" || ' | ' || ")) }}
{% endmacro %}

{% macro as_number(column) %}
  {% set sql = probe_sql.as_given(column) %}
  {% if column.type in ('integer', 'number') %}{{ return(probe_sql.double(sql)) }}{% endif %}
  {{ return(probe_sql.spell('try_double', probe_sql.text(sql))) }}
{% endmacro %}

{% macro as_grade(column) %}
  {% set sql = probe_sql.as_given(column) %}
  {% if column.type in ('integer', 'number') %}
    {{ return(probe_sql.double(sql)) }}
  {% elif column.type == 'boolean' %}
    {{ return(probe_sql.double('CASE WHEN %s THEN 1 WHEN NOT %s THEN 0 END' | format(sql, sql))) }}
  {% endif %}
  {{ return("COALESCE(%s, CASE LOWER(%s) WHEN 'true' THEN 1 WHEN 'yes' THEN 1 WHEN 'false' THEN 0 WHEN 'no' THEN 0 END)" | format(
    probe_sql.as_number(column), probe_sql.text(sql))) }}
{% endmacro %}

{# The value as the user wrote it, for a message: NULL only when the cell is empty. #}
{% macro as_written(column) %}
  {{ return(probe_sql.as_given(column) if column.type in ('integer', 'number') else probe_sql.as_id(column)) }}
{% endmacro %}

{# Never true for NULL or NaN, on any engine. #}
{% macro inside(value, low, high) %}{{ return('%s BETWEEN %s AND %s' | format(value, low, high)) }}{% endmacro %}

{% macro unless(condition) %}{{ return('NOT COALESCE(%s, FALSE)' | format(condition)) }}{% endmacro %}

{% macro outside(value, low, high) %}{{ return(probe_sql.unless(probe_sql.inside(value, low, high))) }}{% endmacro %}

{# Whole numbers are exact in a double up to here, and PROBE's powers of them stay finite. #}
{% macro largest() %}{{ return(10 ** 15) }}{% endmacro %}
