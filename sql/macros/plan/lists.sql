{% macro is_sorted(job) %}{{ return(job.options.renumber or probe_sql.any_has(job.sources, 'score')) }}{% endmacro %}

{#
  What is particular to --rankings:
    queries            which count: 'judged', 'served' or 'common'; with only_relevant, those with a relevant item
    every_run_answers  the truth is expected of every run, and not only of those that served the query
    orders             'rank', 'score' or both: what the sources order their items by
    sorted             positions come from a sort; keeps_gaps, except in the sources that have ranks
    reads_twice        the engine reads the log again for each step that names it, so only `lists` and `placed` do
    groups_clicks      a log's clicks are found in the same pass as their positions, and not by a join
    has_floor          the checks' pass finds the score below which nothing need be sorted
    attributes         what `hits` carries of the row at which an item is shown
#}
{% macro plan_lists(job) %}
  {% set asked = job.options.queries %}
  {% set default = 'judged' if job.truth and job.truth.option == 'relevance' else 'served' %}
  {% set queries = default if asked in (none, 'relevant') or not job.truth else asked %}
  {# Only requests count, and every run has a list for each, if an empty one. #}
  {% set queries = {'judged': 'common', 'listed': 'common' if default == 'judged' else 'served'}.get(queries, queries) if job.requests else queries %}
  {% set orders = probe_sql.those({'rank': probe_sql.any_has(job.sources, 'rank'), 'score': probe_sql.any_has(job.sources, 'score')}) %}
  {% set reads_twice, sorted = probe_sql.spelling('expands_steps'), probe_sql.is_sorted(job) %}
  {% set saves_join = reads_twice or probe_sql.spelling('shuffles_joins') and job.needs.depth and not sorted %}
  {{ return({
    'reads_twice': reads_twice, 'has_floor': job.checks and sorted and not reads_twice and not job.options.page_size,
    'groups_clicks': saves_join and not job.truth and not (sorted and job.conditions.removes_items),
    'queries': queries, 'only_relevant': asked == 'relevant', 'every_run_answers': 'judged' in (default, queries) and not job.requests,
    'orders': orders, 'has_ranks': 'rank' in orders,
    'sorted': sorted, 'keeps_gaps': orders | length == 2 and not job.options.renumber,
    'attributes': ['tied'] if sorted else [],
  }) }}
{% endmacro %}
