{# `by` is a list of columns, or maps each slice's name to its SQL. A bucket is no column: it comes from the target's popularity. #}
{% macro plan_slices(job) %}
  {% set options, by = job.options, job.options.by %}
  {% set taken = ['run', 'metric', 'value', 'n', 'numerator', 'denominator', 'skipped', 'problem']
    + probe_sql.those({'query': options.per_query, 'period': options.every}) %}
  {% if options.ci or options.seed_column or job.select == 'comparison' %}
    {% do taken.extend(['se', 'df', 'low', 'high', 'sd', 'seeds', 'baseline', 'diff', 'wins', 'ties', 'losses']) %}
  {% endif %}
  {% set slices = [] %}
  {% for name in (by | list if by is mapping else probe_sql.listed(by)) %}
    {% if name | lower in taken %}
      {{ probe_sql.refuse('--by ' ~ name ~ ': the result already has a column of that name. Give the slice another, as in --by my_' ~ name ~ '=' ~ name ~ '.') }}
    {% endif %}
    {% do taken.append(name | lower) %}
    {% set sql = by[name] if by is mapping else name %}
    {% set is_bucket = sql | lower == 'popularity' and (job.given.popularity or job.given.train) is not none %}
    {% set index = slices | rejectattr('is_bucket') | list | length %}
    {% set columns = [] %}
    {% for table in job.sources if not is_bucket %}
      {% do columns.append(table.slices[index] if table.slices else {'sql': sql, 'type': 'unknown'}) %}
    {% endfor %}
    {% do slices.append({
      'name': name, 'alias': 'slice_' ~ loop.index, 'is_bucket': is_bucket, 'columns': columns,
      'is_integer': not columns | rejectattr('type', 'eq', 'integer') | list,
    }) %}
  {% endfor %}
  {{ return(slices) }}
{% endmacro %}
