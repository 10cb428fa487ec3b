{# What a job that estimates position bias reads, and refuses. #}

{# Under --logged it is the log's job that does. #}
{% macro reads_text(job) %}{{ return(job.select == 'bias' or job.options.logged is true) }}{% endmacro %}

{# The column of a list that has its search's text, if that is read and the log has one. #}
{% macro plan_text(job) %}
  {% set tables = probe_sql.givers(job, 'text') %}
  {% if not (probe_sql.reads_text(job) and probe_sql.any_has(tables, 'text')) %}{{ return([]) }}{% endif %}
  {% do probe_sql.require(tables, ['text'], ', which the other sources have') %}
  {{ return(['query_text']) }}
{% endmacro %}

{% macro check_bias(job) %}
  {% for table in probe_sql.having(job.sources, 'score') %}
    {{ probe_sql.refuse(table.label ~ ': scores do not say at which position an item was shown. Name the column that does with -c rank=COLUMN.') }}
  {% endfor %}
  {% for slice in job.slices if job.select == 'bias' %}
    {% if slice.alias in job.key.only_judged %}
      {{ probe_sql.refuse('--by ' ~ slice.name ~ ': only the clicks have it, so the lists with no click would be in no slice.') }}
    {% elif slice.name | lower in ['position', 'propensity', 'low', 'high'] + probe_sql.bias_evidence() %}
      {{ probe_sql.refuse('--by ' ~ slice.name ~ ': the result already has a column of that name. Give the slice another, as in --by my_' ~ slice.name ~ '=' ~ slice.name ~ '.') }}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# The slices that get propensities of their own. #}
{% macro bias_slices(job) %}{{ return(job.key.slices if job.select == 'bias' else []) }}{% endmacro %}

{# A slice as something to join on. No slice is empty text. #}
{% macro slice_key(table, name) %}COALESCE({{ probe_sql.text(table ~ '.' ~ name) }}, ''){% endmacro %}

{% macro bias_evidence() %}{{ return(['pairs', 'showings', 'clicks']) }}{% endmacro %}

{% macro bias_positions(job) %}{{ return(range(1, job.options.positions + 1) | list) }}{% endmacro %}
