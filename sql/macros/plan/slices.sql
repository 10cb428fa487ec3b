{#
  `by` is a list of columns, or maps each slice's name to its SQL. A bucket is no column: it comes from the target's popularity.
  `columns` has the slice in each run, or is empty where only the judgments have it; `in_truth` has it in those.
  Where the requests have it, `in_requests` takes the place of both.
#}
{% macro plan_slices(job) %}
  {% set options, by = job.options, job.options.by %}
  {% set taken = ['run', 'metric', 'value', 'n', 'numerator', 'denominator', 'skipped', 'problem']
    + probe_sql.those({'query': options.per_query, 'period': options.every}) %}
  {% if options.ci or options.seed_column or job.select == 'comparison' %}
    {% do taken.extend(['se', 'df', 'low', 'high', 'sd', 'seeds', 'baseline', 'diff', 'p_value', 'p_holm', 'wins', 'ties', 'losses']) %}
  {% endif %}
  {% do taken.extend(['lift', 'lift_low', 'lift_high', 'smallest_effect', 'units_needed', 'units_in_both', 'units_in_others']) if job.select == 'comparison' %}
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
    {% set asked = none if is_bucket or not job.requests else job.requests.slices[index] if job.requests.slices else {'sql': sql, 'type': 'unknown'} %}
    {% set in_requests = asked if asked and 'missing' not in asked else none %}
    {% for table in job.sources if not (is_bucket or in_requests) %}
      {% do columns.append(table.slices[index] if table.slices else {'sql': sql, 'type': 'unknown'}) %}
    {% endfor %}
    {% set judged = job.truth.slices[index] if job.truth and job.truth.slices and not (is_bucket or in_requests) else none %}
    {% set in_truth = judged if judged and 'missing' not in judged else none %}
    {% set lacking = columns | selectattr('missing', 'defined') | list %}
    {% if lacking and not in_truth %}{{ probe_sql.refuse((asked or lacking[0]).missing) }}{% endif %}
    {% set columns = [] if lacking else columns %}
    {% do slices.append({
      'name': name, 'alias': 'slice_' ~ loop.index, 'is_bucket': is_bucket, 'columns': columns, 'in_truth': in_truth, 'in_requests': in_requests,
      'is_integer': not (columns + [in_truth, in_requests]) | select | rejectattr('type', 'eq', 'integer') | list,
    }) %}
  {% endfor %}
  {{ return(slices) }}
{% endmacro %}
