{# Lists of columns, and the tidying that lets a step end every column with a comma. #}

{% macro columns_of(table, names) %}
  {% set columns = [] %}
  {% for name in names %}{% do columns.append(table ~ '.' ~ name) %}{% endfor %}
  {{ return(columns | join(', ')) }}
{% endmacro %}

{# Each column is named again, or ClickHouse would keep the table's alias in its name. #}
{% macro carry(table, names) -%}
  {% for name in names %}{{ table }}.{{ name }} AS {{ name }}, {% endfor %}
{%- endmacro %}

{% macro same(left, right, names) -%}
  {% for name in names %}{{ ' AND ' if not loop.first else '' }}{{ left }}.{{ name }} = {{ right }}.{{ name }}{% endfor %}
{%- endmacro %}

{% macro group_by(table, names) %}
  {{ return('GROUP BY ' ~ probe_sql.columns_of(table, names) if names else '') }}
{% endmacro %}

{% macro over(table, names, order=none) %}
  {% set clauses = ['PARTITION BY ' ~ probe_sql.columns_of(table, names)] if names else [] %}
  {{ return('OVER (' ~ (clauses + (['ORDER BY ' ~ order] if order else [])) | join(' ') ~ ')') }}
{% endmacro %}

{# Hides line breaks from `tidy`, which puts them back. #}
{% macro untouched(text) %}{{ return(text.replace('\n', '\x1e')) }}{% endmacro %}

{# The user's own SQL, which may end in a comment. Its spaces are hidden from `unshadowed`. #}
{% macro verbatim(sql) %}
  {% set sql = sql | string %}
  {{ return(probe_sql.untouched(sql ~ '\n' if '--' in sql or '//' in sql or '#' in sql else sql).replace(' ', '\x1f')) }}
{% endmacro %}

{# Drops blank lines, and the comma after the last column, row or step. #}
{% macro tidy(sql) %}
  {% set lines = [] %}
  {% for line in sql.split('\n') if line.strip() %}
    {% if lines and (line.lstrip().startswith(('FROM ', ')')) or line.startswith('SELECT')) %}
      {% do lines.append(lines.pop().rstrip(',')) %}
    {% endif %}
    {% do lines.append(line.rstrip(' ')) %}
  {% endfor %}
  {% set tidied = lines | join('\n') %}
  {{ return((probe_sql.unshadowed(tidied) if probe_sql.spelling('steps_hide_tables') else tidied).replace('\x1e', '\n').replace('\x1f', ' ')) }}
{% endmacro %}

{# Renames each step that has the name of a table which the user reads. #}
{% macro unshadowed(sql) %}
  {% set result = namespace(sql=sql) %}
  {% for line in sql.split('\n') if line.endswith(' AS (') and line[0] != ' ' %}
    {% set step = line.split()[0] %}
    {% if 'FROM ' ~ step ~ '\n' in sql or '\x1f' ~ step in sql %}
      {% for before in ['\n', 'FROM ', 'JOIN '] %}
        {% set result.sql = result.sql.replace(before ~ step ~ ' AS ', before ~ step ~ '_step AS ') %}
      {% endfor %}
    {% endif %}
  {% endfor %}
  {{ return(result.sql) }}
{% endmacro %}
