{#
  The total over the slices, in the same pass. The sums of each slice are counted a second time with no slice,
  and from there on the total is a slice like any other. Where it would not be that of the job
  without --by and --every, it has a `problem`, which empties its values and refuses nothing.
#}

{# Each row of a step twice: as it is, and with `is_total` in place of its slices. #}
{% macro twice(job, step, columns) -%}
  (
    SELECT w.is_total AS is_total,
    {% for name in job.key.group | reject('in', job.key.run) %}
      CASE WHEN w.is_total = 0 THEN t.{{ name }} END AS {{ name }},
    {% endfor %}
      {{ probe_sql.pick('t', job.key.run + columns) }}
    FROM {{ step }} AS t
    CROSS JOIN (
    {{ probe_sql.numbers('is_total', 0, 1) | indent(4) }}
    ) AS w
  )
{%- endmacro %}

{#
  The step `name` again, with rows for the total. `within` are its further keys, and `sums` its columns that add up.
  `gathered` has the aggregate of each other one. Those stay empty in the total, so that no check counts anything twice.
  Without `merges`, the next step adds the rows up.
#}
{% macro with_total(job, name, within, sums, gathered, merges=true) %}
  {% if not job.summary.total %}{{ return(none) }}{% endif %}
  {% set keys = job.summary.total + job.key.group + within %}
  {% set columns %}
    {% for sum in sums %}
    {{ probe_sql.sum_again(sum) if merges else 'q.' ~ sum }} AS {{ sum }},
    {% endfor %}
    {% for column, aggregate in gathered.items() %}
    CASE WHEN q.is_total = 0 THEN {{ aggregate if merges }}(q.{{ column }})
      {%- if column == 'problem' and 'unplaced_lists' in gathered %}
      WHEN {{ 'SUM' if merges }}(q.unplaced_lists) > 0 THEN {{ probe_sql.unplaced_message() }}
      {%- endif %} END AS {{ column }},
    {% endfor %}
  {% endset %}
  {% do probe_sql.supersede(job, name, 'sliced_' ~ name) %}
  {% call probe_sql.step(job, name, 'Beside each slice, the total over them all.') %}
  SELECT {{ probe_sql.pick('q', keys) }}{{ probe_sql.more(columns) }}
  FROM {{ probe_sql.twice(job, 'sliced_' ~ name, within + sums + gathered | list) }} AS q
  {{ probe_sql.group_by('q', keys) if merges }}
  {% endcall %}
{% endmacro %}

{# What `totals` gathers for the summary, as `total_evidence` has it. #}
{% macro summary_evidence(job) %}
  {% set unplaced = [('unplaced_lists', ('SUM', 'q.is_unplaced'))] if job.audit.unplaced else [] %}
  {{ return(job.summary.spans.items() | selectattr('1.0') | list + unplaced) }}
{% endmacro %}

{# The `problem` of a row t, for each metric. A list is scored apart in each bucket, and only its predictions add up. #}
{% macro problem_of_part(job) -%}
  {%- if job.summary.total and job.key.buckets and job.shape == 'rankings' -%}
    CASE WHEN t.is_total = 1 AND {{ probe_sql.metric_no(job) }} NOT IN ({{ job.over.predictions | map(attribute='no') | join(', ') or 0 }})
      THEN 'a query may be in several buckets of popularity, or in none' ELSE t.problem END
  {%- else -%}
    t.problem
  {%- endif -%}
{%- endmacro %}

{# When the lists of each row's run and period were served, over all slices and seeds. #}
{% macro period_spans(job) -%}
  {% set of_period = probe_sql.over('t', probe_sql.varying(job, job.key.result_run | reject('eq', 'seed') | list + job.key.period)) %}
  {% for name, (aggregate, sql) in job.summary.spans.items() %}
    {{ probe_sql.double(aggregate ~ '(t.' ~ name ~ ') ' ~ of_period if aggregate else sql) }} AS {{ name }},
  {% endfor %}
{%- endmacro %}

{# For a last SELECT, under names that no slice has. `of` is the prefix of the baseline's columns, for its spans. #}
{% macro select_summary(job, of='', table='p') -%}
  {% for name in ([] if of else job.summary.total) + job.summary.spans | list %}
    {{ table }}.{{ of }}{{ name }} AS probe_sql_{{ of }}{{ name }},
  {% endfor %}
{%- endmacro %}
