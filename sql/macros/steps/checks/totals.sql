{# With this many items or lists, that not one of them is as expected is no longer chance. #}
{% macro beyond_chance() %}{{ return(20) }}{% endmacro %}

{# All that the checks found comes together here, as the one `problem` of each run and slice. #}
{% macro check_totals(job) %}
  {% set counts, guards, share = job.audit.counts, job.audit.guards, job.options.max_bad %}
  {% set of_run, of_source = probe_sql.over('t', job.key.result_run), probe_sql.over('s', probe_sql.varying(job, ['source_no'])) %}
  {% set source_is_empty %}COALESCE(SUM(t.lists) {{ of_source }}, 0) = 0{% endset %}
  {% set bad_lists, lists = 'SUM(t.bad_lists) ' ~ of_run, 'SUM(t.lists) ' ~ of_run %}
  {% set nothing_hit %}truth_checks.relevant_rows > 0 AND SUM(t.shown_items) {{ of_source }} = 0{% endset %}
  {% set of_no_run = ['lists_unrequested', 'requests_left_out'] + probe_sql.those({'unlisted_left_out': job.shape == 'rankings' and not job.lists.every_run_answers}) %}
  {% set of_log, sources = probe_sql.logged_counts(job, of_run), [] %}
  {% for table in job.sources %}{% do sources.append([probe_sql.bigint(loop.index), probe_sql.constant(table.label)]) %}{% endfor %}
  {% call probe_sql.step(job, 'sources', 'Check: a source with no rows must still have one here.') %}
  {{ probe_sql.constant_rows(['source_no', 'label'], sources) }}
  {% endcall %}
  {% call probe_sql.step(job, 'checked_totals', 'Check: what is wrong with each run and slice, and the counts for the notes.') %}
  SELECT
    s.source_no AS source_no, {{ probe_sql.carry('t', probe_sql.columns_of_step(job, 'totals')) }}
    {% for name in counts %}
      {% if name == 'skipped' %}
    t.bad_lists AS skipped,
      {% elif name in of_log %}
    {{ of_log[name] }} AS {{ name }},
      {% elif name in ('unrated', 'itemless_events') %}
    truth_checks.{{ name }} AS {{ name }},
      {% elif name in ('uncredited', 'repeated_events', 'shown_to_no_unit') %}
    credit_checks.{{ name }} AS {{ name }},
      {% elif name == 'nothing_hit' %}
    CASE WHEN {{ nothing_hit }} THEN 1 ELSE 0 END AS nothing_hit,
      {% else %}
    SUM(t.{{ name }}) {{ 'OVER ()' if name in of_no_run else of_run }} AS {{ name }},
      {% endif %}
    {% endfor %}
    {{ probe_sql.period_spans(job) }}
    {% if job.key.result[1:] %}
    -- A slice of queries that were all left out has no row, unless it has something to report.
    CASE WHEN t.n > 0 OR t.bad_lists > 0 OR t.problem IS NOT NULL OR {{ source_is_empty }}
      OR (t.lists > 0 AND SUM(t.n) {{ of_run }} = 0) THEN 1 ELSE 0 END AS has_row,
    {% endif %}
    COALESCE(
    {% for step in job.audit.steps if step != 'credit_checks' %}
      {{ step }}.problem,
    {% endfor %}
    {% if job.log and job.audit.unplaced %}
      CASE WHEN t.is_total = 1 AND log_checks.unplaced_lists > 0 THEN {{ probe_sql.unplaced_message() }} END,
    {% endif %}
      s.label || ': ' || t.problem,
      s.label || ': ' || CASE
        {{ probe_sql.when_requests_misfit(job) if job.requests }}
        {{ probe_sql.when_runs_misfit(job, of_run) if job.log }}
    {% if 'shown_to_no_unit' in counts and not job.continues %}
        WHEN {{ source_is_empty }} AND credit_checks.shown_to_no_unit > 0 THEN 'no list has a unit. Name it with -c unit='
    {% endif %}
        WHEN {{ source_is_empty }} THEN {{ 'NULL' if job.continues else probe_sql.no_rows(job.sources[0], 'the filter' if job.filters.any) }}
        WHEN t.bad_lists > 0{% if share %} AND {{ probe_sql.ratio(bad_lists, lists) }} > {{ probe_sql.number(share) }}{% endif %}
          THEN t.bad_list || {{ probe_sql.message('. Bad {things}: {' ~ probe_sql.bigint(bad_lists) ~ '} of {' ~ probe_sql.bigint(lists) ~ '}'
            ~ (' in run {t.run}' if 'run' in job.key.run) ~ '. --max-bad SHARE leaves out up to that share of them.',
            things='lists' if job.shape == 'rankings' else 'rows') }}
    {% if job.credits %}
        -- Lists that are amiss take no events, so those came first. This has a label of its own.
        WHEN credit_checks.problem IS NOT NULL THEN NULL
    {% endif %}
    {{ probe_sql.when_pages_mislead(job, of_run, of_source) if job.pages }}
    {% if 'described_items' in guards %}
      {% set checks, table = ('item_checks', job.lookups.catalogue) if job.lookups.attributes else ('popularity_checks', job.lookups.popularity) %}
        WHEN SUM(t.looked_up) {{ of_source }} >= {{ probe_sql.beyond_chance() }} AND SUM(t.looked_up - t.unknown_items) {{ of_source }} = 0
          THEN {{ probe_sql.message('none of its items is described in {table}, whose ids look like "{' ~ checks ~ '.example_item}". '
            ~ 'Spell them alike, or add --allow-unmatched.', table=table.label) }}
    {% endif %}
    {% if 'never_shown' in guards %}
        {{ probe_sql.when_never_shown(job, of_run, of_source) }}
    {% endif %}
    {% if 'matched_queries' in guards %}
        WHEN SUM(t.matched_queries) {{ of_source }} = 0
          THEN {{ probe_sql.message('no query is also in {truth}: ids look like "{MIN(t.unjudged_query) ' ~ of_source ~ '}" here and '
            ~ '"{MIN(t.unlisted_query) OVER ()}" there. Map them with -c query=, or add --allow-unmatched.'
            ~ (' The clicks also name a run; to credit each to all runs, whichever was shown, add -c clicks.run=' if job.key.truth[1:] else ''), truth=job.truth.label) }}
    {% endif %}
    {% if 'nothing_hit' in guards %}
        WHEN {{ nothing_hit }} AND truth_checks.relevant_rows >= {{ probe_sql.beyond_chance() }}
          THEN {{ probe_sql.message('no list shows, as deep as the metrics look, an item of {truth}. '
            ~ 'If item ids are spelt differently, map them with -c item=; if not, add --allow-unmatched.', truth=job.truth.label) }}
    {% endif %}
    {% if 'late_starts' in guards %}
        {{ probe_sql.when_lists_start_late(job, of_run) }}
    {% endif %}
    {% if 'flat_scores' in guards %}
        WHEN {{ lists }} >= {{ probe_sql.beyond_chance() }} AND 2 * SUM(t.flat_lists) {{ of_run }} > {{ lists }}
          THEN {{ probe_sql.message('in {' ~ probe_sql.bigint('SUM(t.flat_lists) ' ~ of_run) ~ '} lists' ~ (' of run {t.run}' if 'run' in job.key.run)
            ~ ' every item has the same score, so their ids would decide the order. Check -c score=, or add --ties pessimistic.') }}
    {% endif %}
    {% if 'empty_lists' in guards %}
        {{ probe_sql.when_no_list_is_empty(job, of_source) }}
    {% endif %}
    {% if 'shared_clicks' in guards %}
        {{ probe_sql.when_clicks_are_shared(job, of_run) }}
    {% endif %}
    {% if 'shared_queries' in guards %}
        WHEN MAX(t.is_shared) OVER () = 0 AND ({{ probe_sql.runs_differ(job.key.run, 't.', '', 'OVER ()') }})
          THEN {{ probe_sql.message('no two runs share a query (one has "{MIN(t.listed_query) OVER ()}", another "{MAX(t.listed_query) OVER ()}"), '
            ~ "so each would score 0 on the others' queries. For the arms of an experiment, use --clicks in place of --relevance.") }}
    {% endif %}
      END{{ ',\n      credit_checks.problem' if job.credits }}
    ) AS problem
  FROM sources AS s
  LEFT JOIN totals AS t ON t.source_no = s.source_no
    {% if job.pages and job.pages.unfiltered %}
  LEFT JOIN first_pages AS f ON f.source_no = {{ 1 if job.pages.of_requests else 's.source_no' }}
    {% endif %}
  {{ probe_sql.exposure_join(job) if job.log }}
    {% for step in job.audit.steps %}
  CROSS JOIN {{ step }} AS {{ step }}
    {% endfor %}
  {% endcall %}
{% endmacro %}

{# After `nothing_hit`, the runner asks which sources share no item id with the truth, and how their ids look. #}
{% macro item_overlap(job) %}
  {% set job = dict(job, steps=[], audit=probe_sql.plan_audit(job)) %}
  {% do probe_sql.input_steps(job) %}
  {% set source = job.key.run | select('eq', 'source_no') | list %}
  {% call probe_sql.step(job, 'overlap', "How many of each source's rows show a judged item.") %}
  SELECT {{ probe_sql.carry('r', source) }}COUNT(t.item_id) AS shared, MIN(r.item_id) AS first_item, MAX(r.item_id) AS last_item
  FROM ranking_rows AS r
  LEFT JOIN (SELECT DISTINCT t.item_id AS item_id FROM truth AS t) AS t ON t.item_id = r.item_id
  {{ probe_sql.group_by('r', source) }}
  {% endcall %}
  {% call probe_sql.step(job, 'judged_items', 'How many items are relevant.') %}
  SELECT COUNT(CASE WHEN {{ probe_sql.is_relevant('t.grade', job.options.min_grade) }} THEN 1 END) AS relevant, MIN(t.item_id) AS first_item, MAX(t.item_id) AS last_item
  FROM (SELECT t.item_id AS item_id, MAX(t.grade) AS grade FROM truth AS t GROUP BY t.query_id, t.item_id) AS t
  {% endcall %}
  {% set select %}
SELECT {{ probe_sql.of_source(job, 'o', 'label') }} AS label, j.relevant AS relevant,
  o.first_item AS first_listed, o.last_item AS last_listed, j.first_item AS first_judged, j.last_item AS last_judged
FROM overlap AS o
CROSS JOIN judged_items AS j
WHERE o.shared = 0 AND o.first_item IS NOT NULL AND j.first_item IS NOT NULL
  {% endset %}
  {{ return(probe_sql.rendered(job.steps, select)) }}
{% endmacro %}

{# Without the checks: what is then taken on trust, as the lines of a comment. #}
{% macro unchecked(job) %}
  {% set rows = 'that each list has one item at a position and one value of a slice' if job.shape == 'rankings' else 'that no rank is beyond its candidates' %}
  {{ return([
    'Nothing is checked. This assumes that every row is whole and can be read as it stands, that ranks start at ' ~ job.options.first_rank ~ ',',
    rows ~ (', and that the sources spell their ids alike.' if probe_sql.tables_read(job)[1:] else '.'),
  ] + probe_sql.those({'It also assumes that the searches with no results are in the input.': job.needs.emptiness})) }}
{% endmacro %}
