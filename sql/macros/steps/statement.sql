{# The statement of a job: its steps in order, then its last SELECT. #}
{% macro statement(job) %}
  {% set job = dict(job, steps=[], audit=probe_sql.plan_audit(job)) %}
  {% set job = probe_sql.batched_parts(job) if probe_sql.needs_batches(job) else probe_sql.scoring_steps(job) %}
  {% set select = probe_sql['select_' ~ job.select](job) %}
  {% if job.options.step %}
    {% set names = job.steps | map(attribute='name') | list %}
    {% do probe_sql.check_choice('--step', job.options.step, names) %}
    {% set select %}SELECT * FROM {{ job.options.step }} AS step{% endset %}
    {% set job = dict(job, steps=job.steps[:names.index(job.options.step) + 1]) %}
  {% endif %}
  {{ return(probe_sql.rendered(job.steps, select, probe_sql.assumptions(job))) }}
{% endmacro %}

{# Everything up to `parts`. Returns the job as those steps leave it. #}
{% macro scoring_steps(job) %}
  {% if job.log %}
    {% do probe_sql.logged_steps(job) %}
  {% else %}
    {% do probe_sql.input_steps(job) %}
    {% do probe_sql.list_steps(job) if job.shape == 'rankings' else probe_sql.rank_steps(job) %}
  {% endif %}
  {% set job = probe_sql.with_scenarios(job) if job.select == 'consistency' else job %}
  {% do probe_sql.rank_scoring_steps(job) if job.shape != 'rankings' %}
  {% do probe_sql.total_steps(job) %}
  {{ return(job) }}
{% endmacro %}

{# The steps that read the user's tables come first, so that no other step's name can hide one of them. #}
{% macro input_steps(job) %}
  {% set lookups, logged = job.lookups, probe_sql.as_logged(job) %}
  {% do probe_sql.ranking_rows(logged) if job.shape == 'rankings' else probe_sql.rank_rows(job) %}
  {% do probe_sql.showing_rows(job) if job.credits %}
  {% do probe_sql.request_rows(job) if job.requests %}
  {% do probe_sql.unfiltered_rows(job) if probe_sql.may_hide_facts(job) %}
  {% do probe_sql.truth_rows(job) if job.truth %}
  {% do probe_sql.item_rows(job) if lookups.catalogue %}
  {% do probe_sql.popularity_rows(job) if lookups.popularity %}
  {% do probe_sql.triple_rows(job) if lookups.triples %}
  {% do probe_sql.first_pages(job) if job.pages and job.pages.unfiltered %}

  {% do probe_sql.requests(job) if job.requests %}
  {% do probe_sql.page_positions(logged) if job.pages %}
  {% do probe_sql.whole_lists(job) if probe_sql.crossed_bounds(job) %}
  {% do probe_sql.remove_items(job) if job.conditions.removes_items %}
  {% do probe_sql.rank_questions(job) if job.shape != 'rankings' %}
  {% do probe_sql.check_inputs(logged) if job.checks %}
  {% do probe_sql.credit_events(job) if job.credits %}
  {% do probe_sql.latest_lists(job) if job.shape == 'rankings' and logged.filters.last %}
  {% do probe_sql.truth(job) if job.shape == 'rankings' and (job.options.step or not job.lists.groups_clicks) %}
  {% do probe_sql.drop_clicks(job) if job.options.drop_items and job.options.clicks is not none %}
  {% do probe_sql.item_steps(job) if lookups.attributes %}
  {% do probe_sql.item_popularity(job) if lookups.popularity %}
  {% do probe_sql.graph_steps(job) if lookups.triples %}
  {% do probe_sql.check_lookups(job) if job.checks %}
{% endmacro %}

{% macro list_steps(job) %}
  {% set logged = probe_sql.as_logged(job) %}
  {% do probe_sql.list_blocks(logged) if job.checks %}
  {% do probe_sql.lists(logged) %}
  {% do probe_sql.check_lists(logged) if job.checks %}
  {% do probe_sql.requested_lists(job) if job.requests %}
  {% do probe_sql.expected(logged) if probe_sql.expected_step(job) == 'expected' %}
  {% do probe_sql.sorted_positions(job) if job.lists.sorted else probe_sql.positions_of_clicks(job) if job.lists.groups_clicks else probe_sql.logged_positions(job) %}
  {% do probe_sql.list_scoring_steps(job) %}
{% endmacro %}

{% macro list_scoring_steps(job) %}
  {% for view in job.needs.views if view.over == 'hits' %}{% do probe_sql.list_hits(job, view) %}{% endfor %}
  {% do probe_sql.shown_steps(job) if job.needs.shown %}
  {% for view in job.needs.views %}{% do probe_sql.scores(job, view) %}{% endfor %}
  {% do probe_sql.answers(job) %}
  {% do probe_sql.judged_queries(job) if probe_sql.has_judged_queries(job) %}
  {% do probe_sql.list_queries(job) %}
  {% do probe_sql.coverage_totals(job) if job.over.catalogue %}
  {% do probe_sql.list_predictions(job) if job.over.predictions %}
{% endmacro %}

{% macro rank_steps(job) %}
  {% do probe_sql.ranks_from_scores(job) if job.shape == 'scores' %}
  {% do probe_sql.latest_ranks(job) if job.filters.last %}
  {% do probe_sql.ranked(job) %}
  {% do probe_sql.check_ranked(job) if job.checks %}
  {% do probe_sql.hidden_ranks(job) if job.select == 'consistency' %}
{% endmacro %}

{% macro rank_scoring_steps(job) %}
  {% if not probe_sql.is_probe_alone(job) %}
    {% do probe_sql.rank_hits(job) %}
    {% do probe_sql.rank_queries(job) %}
  {% endif %}
  {% do probe_sql.rank_predictions(job) if job.over.predictions %}
{% endmacro %}

{% macro total_steps(job) %}
  {% do probe_sql.probe_totals(job) if job.over.predictions %}
  {% do probe_sql.probe_moments(job) if job.over.predictions and job.statistics.has_moments %}
  {% do probe_sql.metric_names(job) if job.metrics[1:] %}
  {% if probe_sql.is_probe_alone(job) %}{{ return(probe_sql.probe_parts(job)) }}{% endif %}
  {% do probe_sql.unit_totals(job) if probe_sql.sums_twice(job) %}
  {% do probe_sql.totals(job) %}
  {% do probe_sql.check_totals(job) if job.checks %}
  {% do probe_sql.parts(job) %}
  {% do probe_sql.allow_for_propensities(job) if probe_sql.allows_for_propensities(job) %}
{% endmacro %}

{# With no checks and no other metric, PROBE on ranks needs no totals of the queries. #}
{% macro is_probe_alone(job) %}
  {{ return(not (job.checks or job.shape == 'rankings' or job.statistics.has_moments or job.options.step) and job.metrics == job.over.predictions) }}
{% endmacro %}

{# The lines of the comment at the top. #}
{% macro assumptions(job) %}
  {% set lines = [] if job.checks else probe_sql.unchecked(job) %}
  {% for table in probe_sql.tables_read(job) + (probe_sql.tables_read(job.log) if job.log else []) if table.assumed %}
    {% do lines.append('The columns of --' ~ table.option ~ ' were not seen, so are assumed to be: ' ~ table.assumed | join(', ') ~ '.') %}
  {% endfor %}
  {{ return(lines) }}
{% endmacro %}
