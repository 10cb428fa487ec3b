{# A statement is a queue of named steps, which is made into text last. #}

{#
  Adds the SELECT of a `call` block as a step. `columns` are its own, where a
  later step takes its place; `reads_user_sql` says that the tables which it names are the user's.
#}
{% macro step(job, name, comment, columns=[], keyword='AS', reads_user_sql=false) %}
  {% do job.steps.append({
    'name': name, 'comment': comment, 'body': caller(), 'columns': columns, 'keyword': keyword, 'reads_user_sql': reads_user_sql,
  }) %}
{% endmacro %}

{#
  Renames a step, so that one which checks or filters its rows can take its name. Later steps
  then read the same name with or without it. Returns the step's columns.
#}
{% macro supersede(job, name, new_name, keyword=none) %}
  {% set step = job.steps | selectattr('name', 'eq', name) | first %}
  {% do step.update(name=new_name, keyword=keyword or step.keyword) %}
  {{ return(step.columns) }}
{% endmacro %}

{# Puts a prefix before the names of some steps, wherever they stand, so that other steps can have those names. #}
{% macro prefix_steps(steps, prefix, names) %}
  {% for step in steps %}
    {% do step.update(name=prefix ~ step.name) if step.name in names %}
    {% do step.update(body=modules.re.sub('\\b(FROM|JOIN) (' ~ names | join('|') ~ ')\\b', '\\1 ' ~ prefix ~ '\\2', step.body)) if not step.reads_user_sql %}
  {% endfor %}
{% endmacro %}

{% macro columns_of_step(job, name) %}{{ return((job.steps | selectattr('name', 'eq', name) | first).columns) }}{% endmacro %}

{# Columns that a step of the calculation gathers for the checks, so that they need no pass of their own. #}
{% macro evidence(columns) %}
  {{ return(probe_sql.more('-- For the checks:\n    ' ~ columns.strip() if columns.strip() else '')) }}
{% endmacro %}

{% macro rendered(steps, select, header=[]) %}
  {% set hidden = probe_sql.hidden_tables(steps) if probe_sql.spelling('steps_hide_tables') else [] %}
  {% set texts = [] %}
  {% for step in steps %}
    {% set start = step.name ~ ('_step' if step.name in hidden) ~ ' ' ~ step.keyword ~ ' (' %}
    {% set lines = probe_sql.lines_of(step.body, [] if step.reads_user_sql else hidden) %}
    {% set line = start ~ lines | map('trim') | join(' ') ~ ')' if lines | length <= 6 else '' %}
    {% set fits = line and line | length < 130 and '--' not in line and probe_sql.kept_break() not in line %}
    {% do texts.append('-- ' ~ step.comment ~ '\n' ~ (line if fits else ([start] + lines + [')']) | join('\n'))) %}
  {% endfor %}
  {% set sql = (['-- ' ~ header | join('\n-- ')] if header else []) + ['WITH', texts | join(',\n')] + probe_sql.lines_of(select, hidden) %}
  {{ return((sql | join('\n')).replace(probe_sql.kept_break(), '\n')) }}
{% endmacro %}

{# Without the blank lines that Jinja's tags leave, and with the `hidden` steps under their other names. #}
{% macro lines_of(sql, hidden=[]) %}
  {% set result = namespace(sql=sql) %}
  {% for name in hidden %}
    {% for verb in ['FROM ', 'JOIN '] %}
      {% set result.sql = result.sql.replace(verb ~ name ~ ' AS ', verb ~ name ~ '_step AS ') %}
    {% endfor %}
  {% endfor %}
  {% set lines = [] %}
  {% for line in result.sql.split('\n') if line.strip() %}{% do lines.append(line.rstrip()) %}{% endfor %}
  {{ return(lines) }}
{% endmacro %}

{# The steps that have the name of a table of the user's. On ClickHouse they would hide it, even from an earlier step. #}
{% macro hidden_tables(steps) %}
  {% set sql = steps | selectattr('reads_user_sql') | map(attribute='body') | join(' ') %}
  {% set words = sql.replace(probe_sql.kept_break(), ' ').replace(')', ' ').replace(',', ' ').replace('"', ' ').replace('`', ' ').split() %}
  {{ return(steps | map(attribute='name') | select('in', words) | list) }}
{% endmacro %}
