{# One read-only SELECT that returns each metric for each run and slice. The arguments are those of `job`. #}
{% macro evaluate() -%}
  {{ probe_sql.job_statement(probe_sql.job(**kwargs)) }}
{%- endmacro %}

{% macro job_statement(job) %}
  {% set audit = probe_sql.list_audit(job) if job.shape == 'rankings' else {'sums': {}, 'counts': {}, 'mistakes': [], 'checks': []} %}
  {% if job.popularity %}{% do audit.checks.append('popularity_checks') %}{% endif %}
  {% if job.triples %}{% do audit.checks.append('graph_checks') %}{% endif %}
  {% set sql %}
{% for table in job.tables if table.assumed %}
-- The columns of --{{ table.option }} were not seen, so are assumed to be: {{ table.assumed | join(', ') }}.
{% endfor %}
WITH
{{ probe_sql.list_steps(job) if job.shape == 'rankings' else probe_sql.rank_steps(job) }}
{{ probe_sql.probe_totals(job) if job.probes else '' }}
{{ probe_sql.totals(job, audit) }}
{{ probe_sql.checked_totals(job, audit) }}
{{ probe_sql.parts(job, audit) }}
  {% endset %}
  {{ return(probe_sql.tidy(probe_sql.up_to_step(sql, job.step) if job.step else sql ~ probe_sql.select_values(job, audit))) }}
{% endmacro %}

{% macro up_to_step(steps, name) %}
  {% set names = [] %}
  {% for line in steps.split('\n') if line.endswith('(') and line[0] != ' ' %}{% do names.append(line.split()[0]) %}{% endfor %}
  {% do probe_sql.check_choice('--step', name, names) %}
  {% set end = steps.index('\n),\n', steps.index('\n' ~ name ~ ' AS ')) %}
  {{ return(steps[:end] ~ '\n)\nSELECT * FROM ' ~ name ~ ' AS step') }}
{% endmacro %}

{# The steps that read the user's tables come first, so that no step's name can hide one of them. #}
{% macro list_steps(job) %}
{{ probe_sql.ranking_rows(job) }}
{{ probe_sql.item_popularity(job) if job.popularity else '' }}
{{ probe_sql.separate_truth(job) if job.truth else '' }}
{{ probe_sql.latest_lists(job) if job.last else '' }}
{{ probe_sql.inline_truth(job) if not job.truth else '' }}
{{ probe_sql.names(job) }}
{{ probe_sql.lists(job) }}
{{ probe_sql.expected(job) if probe_sql.expected_step(job) == 'expected' else '' }}
{{ probe_sql.sorted_positions(job) if job.sorted else probe_sql.logged_positions(job) }}
{{ probe_sql.list_hits(job) }}
{{ probe_sql.list_queries(job) }}
{{ probe_sql.list_predictions(job) if job.probes else '' }}
{% endmacro %}

{% macro rank_steps(job) %}
{{ probe_sql.rank_rows(job) }}
{{ probe_sql.item_popularity(job) if job.popularity else '' }}
{{ probe_sql.graph_steps(job) if job.triples else '' }}
{{ probe_sql.names(job) }}
{{ probe_sql.ranked(job) }}
{{ probe_sql.rank_queries(job) }}
{{ probe_sql.rank_predictions(job) if job.probes else '' }}
{% endmacro %}

{% macro names(job) %}
  {% set sources, metrics = [], [] %}
  {% for table in job.sources %}
    {% do sources.append([probe_sql.bigint(loop.index), probe_sql.literal(table.name), probe_sql.literal(table.label)]) %}
  {% endfor %}
  {% for metric in job.metrics %}{% do metrics.append([metric.no, probe_sql.literal(metric.name)]) %}{% endfor %}
sources AS (
  {{ probe_sql.constant_rows(['source_no', 'name', 'label'], sources) }}
),
metrics AS (
  {{ probe_sql.constant_rows(['metric_no', 'metric'], metrics) }}
),
{% endmacro %}
