{#
  What the totals of lists also carry:
    sums       aggregates over `queries`, by name
    counts     what the notes report, from those sums
    mistakes   (condition, message) for what would otherwise give a plausible number
    checks     one-row steps with a `problem`
#}
{% macro list_audit(job) %}
  {% set audit = {'sums': {}, 'counts': {}, 'mistakes': [], 'checks': []} %}
  {% set of_run = probe_sql.over('t', job.result_run_keys) %}
  {% set of_source = probe_sql.over('t', ['source_no']) %}
  {% if job.sorted %}
    {% do audit.sums.update({'tied_items': 'SUM(q.counted * COALESCE(q.tied_items, 0))'}) %}
    {% do audit.counts.update({'tied_items': 'SUM(t.tied_items) ' ~ of_run}) %}
  {% endif %}
  {% if probe_sql.looks_up_items(job) %}
    {% do audit.sums.update({'looked_up': 'SUM(q.counted * q.looked_up)', 'unknown_items': 'SUM(q.counted * q.unknown_items)'}) %}
    {% do audit.counts.update({'unknown_items': 'SUM(t.unknown_items) ' ~ of_run}) %}
    {% set checks, table = ('item_checks', job.catalogue) if job.attributes else ('popularity_checks', job.popularity) %}
    {% do audit.mistakes.extend([('SUM(t.looked_up) %s >= 20 AND SUM(t.looked_up - t.unknown_items) %s = 0' | format(of_source, of_source),
      probe_sql.message('none of its items is described in ' ~ table.label ~ ', whose ids look like "{}". Spell them alike, or add --allow-unmatched.',
        [checks ~ '.example_item']))] if not job.allow_unmatched else []) %}
  {% endif %}
  {% if job.truth_from == 'rankings' and not job.only_relevant %}{{ return(audit) }}{% endif %}

  {% do audit.sums.update({'lists_left_out':
    'COUNT(CASE WHEN q.listed = 1 AND q.counted = 0 AND q.bad_list IS NULL THEN 1 END)'}) %}
  {# Under --by popularity a query has a row in each of its buckets, and would be counted as often. #}
  {% do audit.counts.update({'lists_left_out': 'SUM(t.lists_left_out) ' ~ of_run} if not job.bucket_by else {}) %}
  {% if job.truth_from == 'rankings' %}{{ return(audit) }}{% endif %}

  {% do audit.checks.append('truth_checks') %}
  {% do audit.sums.update({
    'unlisted_scored_0': 'COUNT(CASE WHEN q.listed = 0 AND q.counted = 1 THEN 1 END)',
    'unlisted_left_out': 'COUNT(CASE WHEN q.listed = 0 AND q.counted = 0 THEN 1 END)',
  }) %}
  {% do audit.counts.update({
    'unlisted_scored_0': 'SUM(t.unlisted_scored_0) ' ~ of_run,
    'unlisted_left_out': 'SUM(t.unlisted_left_out) ' ~ (of_run if job.every_run_answers else 'OVER ()'),
  } if not job.bucket_by else {}) %}

  {% if not job.allow_unmatched %}
    {% do audit.sums.update({
      'matched_queries': 'COUNT(CASE WHEN q.listed = 1 THEN q.shown_items END)',
      'unjudged_query': 'MIN(CASE WHEN q.shown_items IS NULL THEN q.query_id END)',
      'unlisted_query': 'MIN(CASE WHEN q.listed = 0 THEN q.query_id END)',
    }) %}
    {% do audit.mistakes.append(('SUM(t.matched_queries) %s = 0' | format(of_source), probe_sql.message(
      'no query is also in ' ~ job.truth.label ~ ': ids look like "{}" here and "{}" there. Map them with -c query=, or add --allow-unmatched.',
      ['MIN(t.unjudged_query) ' ~ of_source, 'MIN(t.unlisted_query) OVER ()']))) %}
  {% endif %}
  {% if not job.allow_unmatched and not job.items_match %}
    {% do audit.sums.update({'shown_items': 'SUM(q.shown_items)'}) %}
    {% do audit.mistakes.append(('truth_checks.relevant_rows >= 20 AND SUM(t.shown_items) %s = 0' | format(of_source),
      probe_sql.literal(probe_sql.nothing_hit() ~ ' ' ~ job.truth.label
        ~ '. If item ids are spelt differently, map them with -c item=; if not, add --allow-unmatched.'))) %}
  {% endif %}
  {% if job.run_keys and job.queries == 'judged' %}
    {% do audit.sums.update({
      'is_shared': 'MAX(q.is_shared)',
      'listed_query': 'MIN(CASE WHEN q.listed = 1 THEN q.query_id END)',
    }) %}
    {% do audit.mistakes.append(('MAX(t.is_shared) OVER () = 0 AND (%s)' | format(probe_sql.runs_differ(job, 't', 'OVER ()')), probe_sql.message(
      'no two runs share a query (one has "{}", another "{}"), so each would score 0 on the others\' queries. For the arms of an experiment, use --clicks in place of --relevance.',
      ['MIN(t.listed_query) OVER ()', 'MAX(t.listed_query) OVER ()']))) %}
  {% endif %}
  {{ return(audit) }}
{% endmacro %}

{% macro nothing_hit() %}{{ return('no list shows, as deep as the metrics look, an item of') }}{% endmacro %}

{# After `nothing_hit`, the runner asks whether a source truly shares no item id with the truth, or is just poor. #}
{% macro item_overlap(job) %}
{% set sql %}
WITH
{{ probe_sql.ranking_rows(job) }}
{{ probe_sql.separate_truth(job) }}
{{ probe_sql.latest_lists(job) if job.last else '' }}
SELECT
  {{ 'r.source_no' if 'source_no' in job.run_keys else 1 }} AS source_no,
  COUNT(t.item_id) AS shared,
  MIN(r.item_id) AS listed_item,
  (SELECT MIN(j.item_id) FROM truth AS j) AS judged_item,
  (SELECT COUNT(*) FROM (SELECT DISTINCT j.query_id, j.item_id FROM truth AS j WHERE {{ probe_sql.is_relevant(job, 'j.grade') }}) AS d) AS relevant_items,
FROM ranking_rows AS r
LEFT JOIN (SELECT DISTINCT j.item_id AS item_id FROM truth AS j) AS t ON t.item_id = r.item_id
{{ probe_sql.group_by('r', ['source_no'] if 'source_no' in job.run_keys else []) }}
{% endset %}
  {{ return(probe_sql.tidy(sql)) }}
{% endmacro %}
