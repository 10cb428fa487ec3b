{# The checks of --logged, and what says how far to trust its estimates. #}

{% macro check_logged(job) %}
  {% do probe_sql.log_checks(job) %}
  {% do probe_sql.propensity_checks(job) %}
  {% do probe_sql.exposures(job) %}
{% endmacro %}

{# The counts of the log's own job that the notes report, under the names that they have here. #}
{% macro counts_of_log(job) %}
  {% set names = {'skipped': 'log_skipped', 'unlisted_left_out': 'log_unlisted', 'lists_left_out': 'log_left_out'} %}
  {% set as_they_are = ['uncredited', 'repeated_events', 'shown_to_no_unit', 'itemless_events', 'lists_unrequested', 'requests_left_out'] %}
  {% set counts = {} %}
  {% for name in probe_sql.plan_audit(job.log).counts if name in names or name in as_they_are %}
    {% do counts.update({names.get(name, name): name}) %}
  {% endfor %}
  {{ return(counts) }}
{% endmacro %}

{% macro log_checks(job) %}
  {% set from_0 = job.log.options.first_rank == 0 and job.options.first_rank == 0 and job.lists.has_ranks %}
  {% call probe_sql.step(job, 'log_checks', "Check: what the log's own checks found.") %}
  SELECT
    {% for name, there in probe_sql.counts_of_log(job).items() %}
    t.{{ there }} AS {{ name }},
    {% endfor %}
    {{ probe_sql.carry('t', probe_sql.those({'unplaced_lists': job.audit.unplaced})) }}
    {% if from_0 %}
    COALESCE(t.problem, CASE
      WHEN g.top > 1 AND r.top = 1 THEN {{ probe_sql.message('{log} counts from 1, and the runs from 0. Add -c "logged.rank={name} - 1"', log=job.log.sources[0].label, name=job.log.sources[0].columns.rank.get('name', 'COLUMN')) }}
      WHEN r.top > 1 THEN {{ probe_sql.message('--first-rank 0 is for the runs too, and one counts from 1. In its place, add -c "logged.rank={name} + 1"', name=job.log.sources[0].columns.rank.get('name', 'COLUMN')) }}
    END) AS problem
  FROM log_checked_totals AS t
  CROSS JOIN (SELECT MIN(r.position) AS top FROM log_ranking_rows AS r) AS g
  CROSS JOIN (SELECT MAX(r.top) AS top FROM (SELECT MIN(r.position) AS top FROM ranking_rows AS r {{ probe_sql.group_by('r', job.key.run) }}) AS r) AS r
    {% else %}
    t.problem AS problem
  FROM log_checked_totals AS t
    {% endif %}
  {% endcall %}
{% endmacro %}

{# This many requests give a share to within a percent, without joining the whole of a run to the whole log. #}
{% macro requests_sampled() %}{{ return(20000) }}{% endmacro %}

{% macro exposures(job) %}
  {% set run, position = job.key.run, probe_sql.sorted_position(job, 'r') if job.lists.sorted else 'r.position' %}
  {% call probe_sql.step(job, 'sampled', 'Check: some of the logged requests.', keyword=probe_sql.scan_as([{'read_once': true}])) %}
  SELECT q.query_id AS query_id, {{ probe_sql.as_in_runs(job, 'query', 'q.' ~ job.list_id) }} AS list_id
  FROM log_lists AS q
  WHERE q.query_id IS NOT NULL
  ORDER BY {{ probe_sql.by_bytes(probe_sql.spell('md5', probe_sql.text('q.query_id'))) }}
  LIMIT {{ probe_sql.requests_sampled() }}
  {% endcall %}
  {% call probe_sql.step(job, 'exposures', "Check: how much of each run's top the log did not show for that request.") %}
  SELECT {{ probe_sql.carry('r', run) }}COUNT(*) AS top_items, COUNT(*) - COUNT(s.item_id) AS unshown_items
  FROM {{ 'sorted_items' if job.lists.sorted else 'ranking_rows' }} AS r
  JOIN sampled AS q ON q.list_id = r.query_id
  LEFT JOIN (
    SELECT DISTINCT s.query_id AS query_id, {{ probe_sql.as_in_runs(job, 'item', 's.item_id') }} AS item_id
    FROM log_ranking_rows AS s
    JOIN sampled AS q ON q.query_id = s.query_id
  ) AS s ON s.query_id = q.query_id AND s.item_id = r.item_id
  WHERE {{ position }} BETWEEN 1 AND {{ job.needs.depth or probe_sql.largest() }}
  {{ probe_sql.group_by('r', run) }}
  {% endcall %}
{% endmacro %}

{# Of a logged request q beside a run's list l. #}
{% macro asked_evidence(job, is_ranked) %}
    {{ probe_sql.carry('l', probe_sql.evidence_of_lists(job)) }}
    q.list_id AS list_id, l.query_id AS ranked_id,
    {{ probe_sql.bigint(probe_sql.flag('q.query_id IS NOT NULL AND ' ~ is_ranked ~ ' OR q.query_id IS NULL AND l.query_id IS NULL')) }} AS listed,
    CASE WHEN q.query_id IS NOT NULL THEN l.problem END AS problem,
{% endmacro %}

{# By name, the sums over a query's clicks h. #}
{% macro sums_of_ratios(job) %}
  {{ return({
    'ratios': 'SUM(h.ratio)', 'squared_ratios': 'SUM(h.ratio * h.ratio)',
    'weighed_clicks': 'COUNT(CASE WHEN h.ratio > 0 THEN 1 END)', 'weightless_clicks': 'COUNT(CASE WHEN h.ratio <= 0 THEN 1 END)',
    'capped_clicks': 'COUNT(CASE WHEN h.ratio >= ' ~ probe_sql.number(job.options.max_weight) ~ ' THEN 1 END)' if job.options.max_weight,
  }.items() | selectattr(1) | list if job.log else []) }}
{% endmacro %}

{% macro evidence_of_asked(job) %}{{ return(['has_list', 'list_id', 'ranked_id'] if job.log else []) }}{% endmacro %}

{# As in `total_evidence`. #}
{% macro logged_totals(job) %}
  {% if not job.log %}{{ return([]) }}{% endif %}
  {% set totals = {
    'answered': ('SUM', 'q.listed * q.has_list'),
    'unanswered': ('SUM', 'q.counted * (1 - q.has_list)'),
    'unranked': ('COUNT', 'CASE WHEN q.listed < 1 AND q.query_id IS NOT NULL THEN 1 END'),
    'unasked': ('COUNT', 'CASE WHEN q.listed < 1 AND q.query_id IS NULL THEN 1 END'),
    'list_id': ('MIN', 'q.list_id'),
    'ranked_id': ('MIN', 'q.ranked_id'),
  } %}
  {% for name, _ in probe_sql.sums_of_ratios(job) %}{% do totals.update({name: ('SUM', 'q.counted * q.' ~ name)}) %}{% endfor %}
  {{ return(totals.items() | list) }}
{% endmacro %}

{# By name, each count for the notes, from a row t of the totals. `of_run` is the window of its run. #}
{% macro logged_counts(job, of_run='') %}
  {% if not (job.log and job.checks) %}{{ return({}) }}{% endif %}
  {% set ratios, squares = 'SUM(t.ratios) ' ~ of_run, 'SUM(t.squared_ratios) ' ~ of_run %}
  {# ClickHouse keeps 0 / 0 behind a NULL, as in a total's row, and then fails to make it whole. #}
  {% set counts = {
    'top_items': 'e.top_items', 'unshown_items': 'e.unshown_items',
    'effective_clicks': 'FLOOR(0.5 + ' ~ ratios ~ ' * ' ~ ratios ~ ' / CASE WHEN ' ~ squares ~ ' > 0 THEN ' ~ squares ~ ' ELSE 1 END)',
  } %}
  {% for name in ['unanswered', 'unranked', 'unasked'] + (probe_sql.sums_of_ratios(job) | map('first') | list)[2:] %}
    {% do counts.update({name: 'SUM(t.' ~ name ~ ') ' ~ of_run}) %}
  {% endfor %}
  {% for name in probe_sql.counts_of_log(job) %}{% do counts.update({name: 'log_checks.' ~ name}) %}{% endfor %}
  {{ return(counts) }}
{% endmacro %}

{% macro exposure_join(job) -%}
  {% if job.key.run %}LEFT JOIN exposures AS e ON {{ probe_sql.same('e', 't', job.key.run) }}{% else %}CROSS JOIN exposures AS e{% endif %}
{%- endmacro %}

{# Cases for a row t of the totals. #}
{% macro when_runs_misfit(job, of_run) %}
  {% set log = job.log.sources[0].label %}
  {% set answered, unanswered = 'SUM(t.answered) ' ~ of_run, 'SUM(t.unanswered) ' ~ of_run %}
        WHEN {{ answered }} = 0
          THEN {{ probe_sql.message('no list is for a request of {log}: ids look like "{MIN(t.ranked_id) ' ~ of_run ~ '}" here and "{MIN(t.list_id) OVER ()}" there. '
            ~ 'Name the ids with -c rankings.query= and -c logged.query=, or the texts with -c rankings.text= and -c logged.text=', log=log) }}
  {% if not job.options.allow_unmatched %}
        WHEN {{ unanswered }} > {{ answered }}
          THEN {{ probe_sql.message('it has no list for {' ~ probe_sql.bigint(unanswered) ~ '} requests that another run ranks' ~ (' (run {t.run})' if 'run' in job.key.run)
            ~ ', and would score 0 on them. The runs must rank the same requests. If it did return nothing for those, add --allow-unmatched.') }}
        WHEN e.unshown_items = e.top_items
          THEN {{ probe_sql.message('{log} never showed an item of its top for the same request, so it could earn nothing. '
            ~ 'If item ids are spelt differently, map them with -c item=; if not, add --allow-unmatched.', log=log) }}
  {% endif %}
{% endmacro %}
