{# What the judgments say about a query itself: its slices, its weight, and whether --where picks it. No run can change these. #}

{# The columns of `truth_rows` that it is read from. #}
{% macro judged_columns(job) %}
  {% set read = {'is_picked': probe_sql.flag(probe_sql.all_of(job.conditions.of_truth)) if job.conditions.of_truth} %}
  {% for slice in job.slices if slice.in_truth %}{% do read.update({slice.alias: probe_sql.as_id(slice.in_truth, slice.is_integer)}) %}{% endfor %}
  {% do read.update(weight=probe_sql.as_number(job.truth.columns.weight)) if 'weight' in job.key.judged %}
  {{ return(read) }}
{% endmacro %}

{% macro has_judged_queries(job) %}{{ return(true if job.key.judged or job.conditions.of_truth else false) }}{% endmacro %}

{% macro judged_queries(job) %}
  {% set facts %}
    {% for name in job.key.judged %}
      {% set low, high = 'MIN(r.' ~ name ~ ')', 'MAX(r.' ~ name ~ ')' %}
    CASE WHEN {{ low }} = {{ high }}{% if name == 'weight' %} AND {{ low }} BETWEEN 0 AND {{ probe_sql.largest() }}{% endif %} THEN {{ low }} END AS {{ name }},
    {% endfor %}
    {% if job.conditions.of_truth %}
    {{ probe_sql.bigint('MAX(r.is_picked)') }} AS is_picked,
    {% endif %}
  {% endset %}
  {% set problem %}
    {% if job.checks and job.key.only_judged %}
    CASE
      {{ probe_sql.when_not_constant(job, job.key.only_judged, "all of a query's judgments") }}
    END AS problem,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'judged_queries', "What a query's judgments agree on.") %}
  SELECT r.query_id AS query_id{{ probe_sql.more(facts) }}{{ probe_sql.evidence(problem) }}
  FROM truth_rows AS r
  GROUP BY r.query_id
  {% endcall %}
{% endmacro %}
