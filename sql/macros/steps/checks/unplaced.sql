{#
  `is_unplaced`: a list or prediction is bad for having no one slice, or no time for its period. The job without --by and --every
  would count it, so under --max-bad there is then no total. It goes along beside `problem`, where `job.audit.unplaced` says so.
#}

{# What the lists may lack. Under a filter on time, one with no time is bad in any case. #}
{% macro plan_unplaced(job) %}
  {{ return(probe_sql.those({
    'slice': job.key.slices and job.shape != 'ranks', 'time': job.filters.every and not job.filters.is_timed,
  }) if job.summary.total and job.options.max_bad else []) }}
{% endmacro %}

{# That column, if the rows have it. #}
{% macro untimed_column(job) %}{{ return(probe_sql.those({'is_unplaced': 'time' in job.audit.unplaced and job.filters.reads_time})) }}{% endmacro %}

{# Of a row r. `earlier` has the cases of its problem that come before that of its time. #}
{% macro unplaced_row(job, earlier) %}
  {% if probe_sql.untimed_column(job) %}
    {{ probe_sql.bigint(probe_sql.flag('r.seconds IS NULL' ~ (' AND CASE ' ~ earlier.strip() ~ ' END IS NULL' if earlier.strip()))) }} AS is_unplaced,
  {% endif %}
{% endmacro %}

{# An aggregate over rows r: those that are bad are so for their time. #}
{% macro only_untimed() %}MIN(CASE WHEN r.problem IS NOT NULL THEN r.is_unplaced END){% endmacro %}

{# Of the rows r of one list, request or prediction, whose `names` must be constant. `earlier` has the cases that come before those. #}
{% macro unplaced_rows(job, names, earlier='') %}
  {% if job.audit.unplaced %}
    {% set cases %}
      WHEN COUNT(r.problem) > 0 THEN {{ probe_sql.only_untimed() if probe_sql.untimed_column(job) else 0 }}
      {% if earlier.strip() %}
      WHEN CASE {{ earlier.strip() }} END IS NOT NULL THEN 0
      {% endif %}
      {% for name in names %}
      WHEN {{ probe_sql.varies(name) }} THEN {{ 1 if name in job.key.slices else 0 }}
      {% endfor %}
    {% endset %}
    {{ probe_sql.bigint('CASE ' ~ cases.strip() ~ ' ELSE 0 END') }} AS is_unplaced,
  {% endif %}
{% endmacro %}

{% macro unplaced_message() %}'it would also count the bad lists that have no one slice or period'{% endmacro %}
