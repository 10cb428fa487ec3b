{#
  The columns that identify things, as lists of names. One that would be constant is left out.
    run          a run: its source, if there are several, and its run column, if there is one
    seeded_run   the same, and the training seed where that tells predictions apart
    list         a list. A run that only the requests name is no part of it, but one of its properties
    truth        the query that a judgment is of, and the run if it names one
    slices, buckets, period, amounts, unit   a list's other columns
    judged, only_judged   those that the judgments have; and of these, those that some run lacks, so that none is asked
    searched     its search's text, where position bias is estimated
    logged_amounts   the amounts that are read from the runs
    properties   what is read from the runs, and must have one value for a whole list
    group        a row of the result, in the steps before `totals`
    result, result_run   the same from `totals` on, where a checked job always has the source
    integer      the kinds of id that are joined as integers, because every one of them is known to be one
    text         the result's keys that are text
#}
{% macro plan_keys(job) %}
  {% set options, sources, lookups = job.options, job.sources, job.lookups %}
  {% set is_list, several = job.shape == 'rankings', job.sources | length > 1 %}
  {% set of_run = probe_sql.those({'run': probe_sql.any_has(sources if several else probe_sql.givers(job, 'run'), 'run'), 'seed': options.seed_column}) %}
  {% set run = probe_sql.those({'source_no': several}) + of_run %}
  {% set logged_run = run if probe_sql.any_has(sources, 'run') else run | reject('eq', 'run') | list %}
  {% set of_weight = probe_sql.givers(job, 'weight') %}
  {% set has_seeds = (job.shape == 'scores' or job.select == 'consistency') and probe_sql.any_has(sources, 'seed') %}
  {% set is_weighed = job.truth and 'weight' in job.truth.columns and (job.truth.seen or 'relevance.weight' in (options.columns or {})) %}
  {% set judged_slices = job.slices | selectattr('in_truth') | list %}
  {% set only_judged = judged_slices | rejectattr('columns') | map(attribute='alias') | list
    + probe_sql.those({'weight': is_weighed and probe_sql.lacking(of_weight, 'weight')}) %}
  {% set amounts = probe_sql.those({
    'weight': is_weighed or probe_sql.any_has(of_weight, 'weight'),
    'candidates': probe_sql.candidates_from(job) == 'column' and (lookups.candidates_from or options.max_bad and not probe_sql.lacking(sources, 'candidates')),
  }) %}
  {% set logged_amounts = amounts | reject('in', only_judged) | list %}
  {% set read = logged_amounts + probe_sql.those({'time': job.filters.reads_time, 'seed': options.seed_column, 'unit': job.statistics.reads_unit}) %}
  {% do probe_sql.require([job.requests], ['time'], ' to place the requests that have no list') if job.requests and (job.filters.is_timed or options.every) %}
  {% do probe_sql.require(sources, read | reject('in', job.requests.columns if job.requests else []) | list) %}

  {% set slices = job.slices | rejectattr('is_bucket') | map(attribute='alias') | list %}
  {% set period = probe_sql.those({'period_no': options.every}) %}
  {% set of_row = period + job.slices | map(attribute='alias') | list + probe_sql.those({
    'query_id': options.per_query,
    'row_no': options.per_query and not (is_list or job.select == 'comparison' or options.seed_column),
  }) %}
  {% set result_run = probe_sql.those({'source_no': several or job.checks}) + of_run %}
  {% set tables, searched = probe_sql.tables_read(job), probe_sql.plan_text(job) %}
  {% set integer = probe_sql.those({
    'query': probe_sql.all_typed(tables, ['query'], ['integer']) and (is_list or not job.ranks.identified or not probe_sql.lacking(sources, 'query')),
    'item': probe_sql.all_typed(tables, ['item', 'head', 'tail', 'candidate', 'parent'], ['integer']),
    'relation': probe_sql.all_typed(tables, ['relation'], ['integer']),
  }) %}
  {{ return({
    'run': run,
    'seeded_run': run + probe_sql.those({'seed': has_seeds and 'seed' not in run}),
    'list': logged_run + ['query_id'],
    'truth': ([] if job.filters.within else probe_sql.run_of_truth(job, logged_run) if job.truth else logged_run) + ['query_id'],
    'slices': slices,
    'buckets': job.slices | selectattr('is_bucket') | map(attribute='alias') | list,
    'period': period,
    'amounts': amounts,
    'searched': searched,
    'logged_amounts': logged_amounts,
    'judged': judged_slices | map(attribute='alias') | list + probe_sql.those({'weight': is_weighed}),
    'only_judged': only_judged,
    'unit': probe_sql.those({'unit': job.statistics.has_moments}),
    'properties': run | reject('in', logged_run) | list + slices | reject('in', only_judged) | list + searched + logged_amounts + probe_sql.those({'unit': job.statistics.reads_unit}),
    'group': run + of_row,
    'result': result_run + of_row,
    'result_run': result_run,
    'integer': integer,
    'text': of_run + job.slices | rejectattr('is_integer') | map(attribute='alias') | list
      + probe_sql.those({'query_id': 'query' not in integer and (is_list or job.ranks.identified)}),
  }) }}
{% endmacro %}

{# For a window: those of `names` that are no constants in this job. Redshift refuses one there, even from an earlier step. #}
{% macro varying(job, names) %}
  {% set constants = job.get('constants', []) + probe_sql.those({
    'source_no': not job.get('sources', [])[1:], 'metric_no': not job.metrics[1:], 'metric': not job.metrics[1:], 'side': job.options.side,
  }) %}
  {{ return(names | reject('in', constants) | list) }}
{% endmacro %}

{# Clicks name a value of the run column, or else a source. #}
{% macro run_of_truth(job, run) %}
  {% set is_named = 'run' in job.truth.columns and (job.truth.seen or 'clicks.run' in (job.options.columns or {})) %}
  {{ return([] if not is_named else ['run'] if not probe_sql.lacking(job.sources, 'run') else run | select('eq', 'source_no') | list) }}
{% endmacro %}

{# A file also goes by its name without the extension. #}
{% macro names_of_source(name) %}{{ return([name, name.partition('.')[0] or name] | unique(case_sensitive=true) | list) }}{% endmacro %}

{% macro tables_read(job) %}
  {{ return(job.sources + [job.truth, job.requests, job.lookups.popularity] | select | list + job.lookups.triples + [job.lookups.catalogue] | select | list) }}
{% endmacro %}
