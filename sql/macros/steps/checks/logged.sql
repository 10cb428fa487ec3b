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
  {% set from_0 = job.options.first_rank == 0 %}
  {% call probe_sql.step(job, 'log_checks', "Check: what the log's own checks found.") %}
  SELECT
    {% for name, there in probe_sql.counts_of_log(job).items() %}
    t.{{ there }} AS {{ name }},
    {% endfor %}
    {{ probe_sql.carry('t', probe_sql.those({'unplaced_lists': job.audit.unplaced})) }}
    {% if from_0 %}
    g.top_position AS top_position,
    {% endif %}
    COALESCE(t.problem, CASE
      WHEN {{ 'FALSE' if job.options.allow_unmatched else 'c.clicked >= 100 AND c.clicked >= t.n' }}
        THEN {{ probe_sql.message('{log}: every one of its lists has a click, as if the others were left out, which makes the estimates too high. '
          ~ 'Give the whole log, or if this is it, add --allow-unmatched.', log=job.log.sources[0].label) }}
    END) AS problem
  FROM log_checked_totals AS t
  CROSS JOIN (
    SELECT COUNT(DISTINCT c.query_id) AS clicked
    FROM log_placed AS c
    {% if job.log.requests or job.options.max_bad %}
    JOIN log_queries AS q ON q.query_id = c.query_id AND q.counted > 0
    {% endif %}
    WHERE c.position IS NOT NULL AND {{ probe_sql.is_relevant('c.grade', job.options.min_grade) }}
  ) AS c
    {% if from_0 %}
  CROSS JOIN (SELECT MIN(r.position) AS top_position FROM log_ranking_rows AS r) AS g
    {% endif %}
  {% endcall %}
{% endmacro %}

{# This many requests give a share to within a percent, without joining the whole of a run to the whole log. #}
{% macro requests_sampled() %}{{ return(20000) }}{% endmacro %}

{% macro exposures(job) %}
  {% set run, position = job.key.run, probe_sql.sorted_position(job, 'r') if job.lists.sorted else 'r.position' %}
  {% call probe_sql.step(job, 'sampled', 'Check: some of the logged requests.', keyword=probe_sql.scan_as([{'read_once': true}])) %}
  SELECT {{ probe_sql.pick('q', ['query_id'] + job.log.key.searched) }}
  FROM log_lists AS q
  WHERE q.query_id IS NOT NULL
  ORDER BY {{ probe_sql.by_bytes(probe_sql.spell('md5', probe_sql.text('q.query_id'))) }}
  LIMIT {{ probe_sql.requests_sampled() }}
  {% endcall %}
  {% call probe_sql.step(job, 'exposures', "Check: how much of each run's top the log did not show for that request.") %}
  SELECT {{ probe_sql.carry('r', run) }}MIN({{ position }}) AS top_position, COUNT(*) AS top_items, COUNT(*) - COUNT(s.item_id) AS unshown_items
  FROM {{ 'sorted_items' if job.lists.sorted else 'ranking_rows' }} AS r
  JOIN (
    SELECT {{ probe_sql.carry('u', job.mixed) }}q.query_id AS query_id, {{ probe_sql.list_id(job) }} AS list_id
    FROM sampled AS q {{ probe_sql.each_source(job) }}
  ) AS q ON q.list_id = r.query_id{% if job.mixed %} AND q.source_no = r.source_no{% endif %}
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
    'ratios': 'SUM(CASE WHEN h.relevant THEN h.ratio END)', 'squared_ratios': 'SUM(CASE WHEN h.relevant THEN h.ratio * h.ratio END)',
    'weighed_clicks': 'COUNT(CASE WHEN h.relevant AND h.ratio > 0 THEN 1 END)',
    'deep_clicks': 'COUNT(CASE WHEN h.relevant AND h.ratio <= 0 AND h.position < h.logged_position THEN 1 END)',
    'weightless_clicks': 'COUNT(CASE WHEN h.relevant AND h.ratio <= 0 AND h.position >= h.logged_position THEN 1 END)',
    'stray_clicks': 'COUNT(CASE WHEN h.relevant AND h.logged_position IS NULL THEN 1 END)',
    'capped_clicks': 'COUNT(CASE WHEN h.relevant AND h.ratio >= ' ~ probe_sql.number(job.options.max_weight) ~ ' THEN 1 END)' if job.options.max_weight,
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
            ~ 'Name the ids with -c rankings.query= and -c logged.query=, or the texts with -c rankings.text={name} and -c logged.text=', log=log, name=job.sources[0].columns.query.get('name', '')) }}
  {% if job.options.first_rank == 0 %}
    {% set rank = job.log.sources[0].columns.rank.get('name', 'COLUMN') %}
    {% set ranked = probe_sql.having(job.sources, 'rank') %}
    {% set numbers = [] %}
    {% for table in job.sources %}{% do numbers.append(loop.index) if table in ranked and not job.options.renumber %}{% endfor %}
    {% set top = 'CASE WHEN s.source_no IN (' ~ numbers | join(', ') ~ ') THEN e.top_position END' if numbers else probe_sql.bigint('NULL') %}
        WHEN MIN({{ top }}) OVER () = 1 AND MAX({{ top }}) OVER () > 1
          THEN {{ probe_sql.constant('some runs count their ranks from 0, and some from 1. Give them all the same first rank.') }}
        WHEN log_checks.top_position > 1 AND MIN({{ top }}) OVER () = 1
          THEN {{ probe_sql.message('it counts from 0, and {log} counts from 1. Add -c "logged.rank={rank} - 1"', log=log, rank=rank) }}
        WHEN log_checks.top_position > 1 THEN {{ probe_sql.message('{log} counts from 1. Leave out --first-rank 0.', log=log) }}
        WHEN MIN({{ top }}) OVER () > 1
          THEN {{ probe_sql.message('it counts from 1, and --first-rank 0 is for the runs too. In its place, add -c "logged.rank={rank} + 1"', rank=rank) }}
  {% endif %}
  {% if not job.options.allow_unmatched %}
        WHEN {{ unanswered }} > {{ answered }}
          THEN {{ probe_sql.message('it has no list for {' ~ probe_sql.bigint(unanswered) ~ '} requests that another run ranks' ~ (' (run {t.run})' if 'run' in job.key.run)
            ~ ', and would score 0 on them. The runs must rank the same requests. If it did return nothing for those, add --allow-unmatched.') }}
        WHEN e.unshown_items = e.top_items OR e.top_items >= {{ probe_sql.beyond_chance() }} AND 20 * e.unshown_items > 19 * e.top_items
          THEN {{ probe_sql.message('{log} hardly or never showed the items of its top for the same requests, so it could earn nothing. If its queries are topics, name their texts with '
            ~ '-c rankings.text=; if item ids are spelt differently, map them with -c item=; for a long list, give a cutoff; otherwise add --allow-unmatched.', log=log) }}
        WHEN COALESCE(e.top_position, 2) > 1 AND {{ answered }} >= {{ probe_sql.beyond_chance() }}
          THEN {{ probe_sql.constant('no list has an item at the first position. To close the gaps between its ranks, add --renumber; to keep them, --allow-unmatched.') }}
    {% if not job.propensities %}
      {% set deep = 'SUM(t.deep_clicks) ' ~ of_run %}
        WHEN {{ deep }} >= {{ probe_sql.beyond_chance() }} AND 50 * {{ deep }} > SUM(t.weighed_clicks) {{ of_run }}
          THEN {{ probe_sql.message('it moves up {' ~ probe_sql.bigint(deep) ~ '} clicked items from positions that have no propensity, and would be underrated. '
            ~ 'If the log goes below position {positions}, raise --positions; to let them earn nothing, add --allow-unmatched.', positions=job.options.positions | string) }}
    {% endif %}
  {% endif %}
{% endmacro %}
