{# One read-only SELECT that returns each metric for each run and slice. The arguments are those of `job`. #}
{% macro evaluate() -%}
  {{ probe_sql.job_statement(probe_sql.job(**kwargs)) }}
{%- endmacro %}

{% macro job_statement(job) %}
  {% set audit = probe_sql.list_audit(job) if job.shape == 'rankings' else {'sums': {}, 'counts': {}, 'mistakes': [], 'checks': []} %}
  {% if job.popularity %}{% do audit.checks.append('popularity_checks') %}{% endif %}
  {% if job.triples %}{% do audit.checks.append('graph_checks') %}{% endif %}
  {% if job.catalogue %}{% do audit.checks.extend(['item_checks'] + ['cycle_checks'] * ('parent' in job.attributes)) %}{% endif %}
  {% set scored = probe_sql.with_scenarios(job) if job.hide else job %}
  {% set sql %}
{% for table in job.tables if table.assumed %}
-- The columns of --{{ table.option }} were not seen, so are assumed to be: {{ table.assumed | join(', ') }}.
{% endfor %}
WITH
{{ probe_sql.list_steps(job) if job.shape == 'rankings' else probe_sql.rank_steps(job, scored) }}
{{ probe_sql.probe_totals(scored) if job.probes else '' }}
{{ probe_sql.moments(job) if job.has_moments else '' }}
{{ probe_sql.totals(scored, audit) }}
{{ probe_sql.checked_totals(scored, audit) }}
{{ probe_sql.parts(scored, audit) }}
{% if job.stores or job.watch %}
{{ probe_sql.live_history(job) }}
{{ probe_sql.select_history(job) if job.stores else probe_sql.select_monitor(job, job.watch) }}
{% elif job.final %}
{{ probe_sql[job.final](job, audit) }}
{% elif job.hide %}
{{ probe_sql.select_consistency(scored) }}
{% else %}
{{ (probe_sql.select_comparison if job.compares else probe_sql.select_over_seeds if job.by_seed else probe_sql.select_values)(job, audit) }}
{% endif %}
  {% endset %}
  {{ return(probe_sql.tidy(probe_sql.up_to_step(sql, job.step) if job.step else sql)) }}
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
{{ probe_sql.item_rows(job) if job.catalogue else '' }}
{{ probe_sql.item_popularity(job) if job.popularity else '' }}
{{ probe_sql.separate_truth(job) if job.truth else '' }}
{{ probe_sql.latest_lists(job) if job.last else '' }}
{{ probe_sql.inline_truth(job) if not job.truth else '' }}
{{ probe_sql.item_steps(job) if job.catalogue else '' }}
{{ probe_sql.names(job) }}
{{ probe_sql.lists(job) }}
{{ probe_sql.expected(job) if probe_sql.expected_step(job) == 'expected' else '' }}
{{ probe_sql.sorted_positions(job) if job.sorted else probe_sql.logged_positions(job) }}
{{ probe_sql.list_hits(job) }}
{{ probe_sql.shown(job) if job.reads_shown else '' }}
{{ probe_sql.list_queries(job) }}
{{ probe_sql.coverage_totals(job) if job.coverages else '' }}
{{ probe_sql.list_predictions(job) if job.probes else '' }}
{% endmacro %}

{% macro rank_steps(job, scored) %}
{{ probe_sql.rank_rows(job) }}
{{ probe_sql.item_rows(job) if job.catalogue else '' }}
{{ probe_sql.item_popularity(job) if job.popularity else '' }}
{{ probe_sql.graph_steps(job) if job.triples else '' }}
{{ probe_sql.item_steps(job) if job.catalogue else '' }}
{{ probe_sql.names(job) }}
{{ probe_sql.ranks_from_scores(job) if job.from_scores else '' }}
{{ probe_sql.ranked(job) }}
{{ probe_sql.hidden_ranks(job) if job.hide else '' }}
{{ probe_sql.rank_queries(scored) }}
{{ probe_sql.rank_predictions(scored) if job.probes else '' }}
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
