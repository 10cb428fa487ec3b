{# A bound column as an id, a number or a grade. What cannot be read becomes NULL, for a check to report. #}

{% macro as_given(column) %}
  {% set sql = probe_sql.verbatim(column.sql) %}
  {{ return(sql if column.get('simple') else probe_sql.identifier(sql) if probe_sql.is_word(sql) else '(' ~ sql ~ ')') }}
{% endmacro %}

{% macro as_text(column) -%}
  {%- set sql = probe_sql.as_given(column) -%}
  {{ column.type == 'json' and probe_sql.spell('json_scalar', sql) or probe_sql.text(sql) }}
{%- endmacro %}

{# Whether it may be a float, on an engine whose text would lose its last digits. #}
{% macro may_be_rounded(column) %}{{ return(column.type in ('unknown', 'json') and probe_sql.spelling('float_value')) }}{% endmacro %}

{% macro as_id(column, integer=false) -%}
  {%- if 'parts' in column %}{{ return(probe_sql.as_key(column.parts)) }}{% endif -%}
  {%- set sql = probe_sql.as_given(column) -%}
  {%- if integer -%}
    {{ probe_sql.spell('nullable', sql) }}
  {%- elif column.type == 'boolean' -%}
    CASE WHEN {{ sql }} THEN {{ probe_sql.text("'true'") }} WHEN NOT {{ sql }} THEN 'false' END
  {%- elif column.type == 'number' -%}
    {{ probe_sql.float_as_id(sql) }}
  {%- elif probe_sql.may_be_rounded(column) or column.type == 'unknown' and column.get('joined') and probe_sql.spelling('is_float') -%}
    CASE WHEN {{ probe_sql.spell('is_float', sql) }} THEN {{ probe_sql.float_as_id(probe_sql.spell('float_value', sql) or probe_sql.as_number(column)) }} ELSE {{ probe_sql.as_id(dict(column, type='text')) }} END
  {%- elif column.type == 'json' -%}
    {{ probe_sql.as_id(dict(column, type='text', simple=true, sql=probe_sql.spell('json_scalar', sql) or sql)) }}
  {%- elif column.get('is_respelt') and column.type in ('text', 'unknown') -%}
    {{ probe_sql.text_as_id(probe_sql.text(sql)) }}
  {%- else -%}
    NULLIF({{ probe_sql.text(sql) }}, '')
  {%- endif -%}
{%- endmacro %}

{# A data frame with a gap holds its integer ids as 7.0. #}
{% macro float_as_id(number) -%}
  CASE WHEN {{ number }} = FLOOR({{ number }}) AND ABS({{ number }}) < 9e15 THEN {{ probe_sql.text(probe_sql.bigint(number)) }} ELSE {{ probe_sql.spell('float_text', number) or probe_sql.readable(number) }} END
{%- endmacro %}

{# And writes them so. #}
{% macro text_as_id(text) -%}
  CASE WHEN {{ text }} LIKE '%.0'
      THEN CASE WHEN {{ probe_sql.spell('try_double', text) }} IS NULL THEN {{ text }} ELSE REPLACE({{ text }}, '.0', '') END
      WHEN {{ text }} <> '' THEN {{ text }}
    END
{%- endmacro %}

{# Bars inside the parts are doubled, so that no two keys read alike. #}
{% macro as_key(parts) -%}
  {% for part in parts %}REPLACE({{ probe_sql.as_id(part) }}, '|', '||'){{ " || ' | ' || " if not loop.last }}{% endfor %}
{%- endmacro %}

{# An id that is never NULL, so that it can be joined on. #}
{% macro as_name(column) -%}
  {{ probe_sql.spell('nullable', 'COALESCE(' ~ probe_sql.as_id(column) ~ ", '')" if column else probe_sql.constant('')) }}
{%- endmacro %}

{# Of several parts, the first that is one. #}
{% macro as_number(column) -%}
  {%- if 'parts' in column %}{{ return(probe_sql.first_of(column.parts, probe_sql.as_number)) }}{% endif -%}
  {%- set sql = probe_sql.as_given(column) -%}
  {%- if column.type in ('integer', 'number') -%}
    {{ probe_sql.double(sql) }}
  {%- elif column.type == 'unknown' and probe_sql.spelling('casts_what_reads_as_number') -%}
    CASE WHEN {{ probe_sql.number_in(column) }} IS NOT NULL THEN {{ probe_sql.double(sql) }} END
  {%- else -%}
    {{ probe_sql.number_in(column) }}
  {%- endif -%}
{%- endmacro %}

{% macro first_of(parts, converted) -%}
  COALESCE({% for part in parts %}{{ converted(part) }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# For a column that may have a type that cannot be cast to a number, such as a time or a boolean. #}
{% macro number_in(column) -%}
  {%- set sql, number = probe_sql.as_given(column), probe_sql.spell('try_double', probe_sql.as_text(column)) -%}
  {%- if probe_sql.may_be_rounded(column) -%}
    CASE WHEN {{ probe_sql.spell('is_float', sql) }} THEN {{ probe_sql.spell('float_value', sql) }} ELSE {{ number }} END
  {%- else -%}
    {{ number }}
  {%- endif -%}
{%- endmacro %}

{% macro as_grade(column) -%}
  {%- set sql = probe_sql.as_given(column) -%}
  {%- if column.type in ('integer', 'number') -%}
    {{ probe_sql.double(sql) }}
  {%- elif column.type == 'boolean' -%}
    CASE WHEN {{ sql }} THEN {{ probe_sql.double(1) }} WHEN NOT {{ sql }} THEN 0 END
  {%- else -%}
    {%- set word %}LOWER({{ probe_sql.as_text(column) }}){% endset -%}
    COALESCE({{ probe_sql.number_in(column) }}, CASE WHEN {{ word }} IN ('true', 't', 'yes') THEN 1 WHEN {{ word }} IN ('false', 'f', 'no') THEN 0 END)
  {%- endif -%}
{%- endmacro %}

{% macro as_click(column) -%}
  {{ probe_sql.as_given(column) }}{% if column.type != 'boolean' %} > 0{% endif %}
{%- endmacro %}

{% macro as_side(job, columns) -%}
  {%- if job.options.side -%}
    {{ probe_sql.text(probe_sql.operand(job.options.side)) }}
  {%- else -%}
    CASE LOWER({{ probe_sql.as_id(columns.side) }}) WHEN 'tail' THEN 'tail' WHEN 't' THEN 'tail' WHEN 'head' THEN 'head' WHEN 'h' THEN 'head' END
  {%- endif -%}
{%- endmacro %}

{#
  For the checks: the value as the user wrote it, in a type that all of `tables` share. It is NULL
  when the cell is empty, and where the column's type leaves nothing else that could be wrong.
#}
{% macro as_written(job, tables, table, role) -%}
  {%- set is_numeric = probe_sql.all_typed(tables, [role], ['integer', 'number']) -%}
  {%- set is_sound = probe_sql.all_typed(tables, [role], ['boolean'] if role == 'grade' else ['instant', 'timestamp'] if role in ('time', 'published') else []) -%}
  {%- if not job.checks -%}
  {%- elif role not in table.columns or is_sound -%}
    {{ probe_sql.bigint('NULL') if is_numeric else probe_sql.text('NULL') }}
  {%- else -%}
    {{ probe_sql.as_given(table.columns[role]) if is_numeric else probe_sql.as_id(table.columns[role]) }}
  {%- endif -%}
{%- endmacro %}

{# For the checks: text that should have been an array of items. #}
{% macro as_unread(job, tables, table) -%}
  {%- if job.checks and probe_sql.any_has(tables, 'unread') -%}
    {{ table.columns.unread.sql if 'unread' in table.columns else probe_sql.text('NULL') }}
  {%- endif -%}
{%- endmacro %}
