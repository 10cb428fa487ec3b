{#
  A step that reads the user's tables. For each there is a select: {columns, conditions}, where
  `columns` has the SQL under each name. One with no SQL is left out.
  A text file is parsed once and kept. Anything else is scanned afresh, only for the columns that a step needs.
#}
{% macro reading_step(job, name, comment, tables, selects, keyword=none) %}
  {% call probe_sql.step(job, name, comment, probe_sql.those(selects[0].columns), keyword or probe_sql.scan_as(tables), reads_user_sql=true) %}
    {% for table in tables %}
      {% set columns = selects[loop.index0].columns.items() | selectattr(1) | list %}
      {# Where a new name would hide the table's own column from the other expressions, it is given one level up. #}
      {% set prefix = 'in_' if probe_sql.spelling('aliases_hide_columns') else '' %}
  {{ 'UNION ALL' if not loop.first }}
      {% if prefix %}
  SELECT {% for name, sql in columns %}r.{{ prefix }}{{ name }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %} FROM (
      {% endif %}
  SELECT
      {% for name, sql in columns %}
    {{ sql }} AS {{ prefix }}{{ name }}{{ ',' if not loop.last }}
      {% endfor %}
  FROM {{ table['from'] }}
      {% for condition in probe_sql.own_rows(table) + selects[loop.index0].get('conditions', []) %}
  {{ 'WHERE' if loop.first else '  AND' }} {{ condition }}
      {% endfor %}
  {{ ') AS r' if prefix }}
    {% endfor %}
  {{ probe_sql.expect_many(selects, tables) }}
  {{ probe_sql.convert_once(tables) }}
  {% endcall %}
{% endmacro %}

{% macro scan_as(tables) %}
  {{ return('AS MATERIALIZED' if tables | selectattr('read_once') | list and probe_sql.spelling('inlined') != 'AS' else probe_sql.spelling('inlined')) }}
{% endmacro %}

{% macro run_columns(job, table, source_no) %}
  {% set read = {'source_no': probe_sql.bigint(source_no)} if 'source_no' in job.key.run else {} %}
  {% for role in job.key.seeded_run if role != 'source_no' %}
    {% do read.update({role: probe_sql.as_name(table.columns.get(role))}) %}
  {% endfor %}
  {{ return(read) }}
{% endmacro %}

{# What rankings and ranks have in common: the run, the slices, the unit, the time, the weight and the number of candidates. #}
{% macro property_columns(job, table, source_no) %}
  {% set columns, read = table.columns, probe_sql.run_columns(job, table, source_no) %}
  {% for slice in job.slices if slice.columns %}
    {% do read.update({slice.alias: probe_sql.as_id(slice.columns[source_no - 1], slice.is_integer)}) %}
  {% endfor %}
  {% do read.update(
    query_text=probe_sql.as_id(columns.text) if job.key.searched,
    unit=probe_sql.as_id(columns.unit) if job.statistics.reads_unit,
    seconds=probe_sql.as_seconds(columns.time) if job.filters.reads_time,
    is_date=probe_sql.flag(probe_sql.is_date(columns.time)) if job.filters.every and job.filters.zone,
    written_time=probe_sql.as_written(job, job.sources, table, 'time') if job.filters.reads_time) %}
  {% for role in job.key.logged_amounts %}
    {% do read.update({role: probe_sql.as_number(columns[role]), 'written_' ~ role: probe_sql.as_written(job, job.sources, table, role)}) %}
  {% endfor %}
  {{ return(read) }}
{% endmacro %}
