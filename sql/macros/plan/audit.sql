{#
  What the checks of a job come to:
    steps         one-row steps with a `problem`
    guards        the mistakes that are looked for in the totals
    counts        the columns that the notes report, for a whole run
    probe_notes   the same for each row of PROBE
    verdict       the columns that say whether to refuse, which every last SELECT ends with
    looked_up_in  the views that count the items which --items or --popularity lacks
    unplaced      'slice' and 'time', where a list that lacks one leaves a table with no total
#}
{% macro plan_audit(job) %}
  {% set lookups, is_list = job.lookups, job.checks and job.shape == 'rankings' %}
  {% set has_truth, guarded = is_list and job.truth, not job.options.allow_unmatched %}
  {% set looked_up_in = probe_sql.those({
    's': is_list and 'freshness' in job.needs.columns,
    'v': is_list and job.over.shown and probe_sql.is_unknown_when_shown(job),
  }) %}
  {# Under --by popularity a query has a row in each of its buckets, and would be counted as often. #}
  {% set counts_queries = is_list and not job.key.buckets %}
  {# Events that were credited match their lists by construction. #}
  {% set has_own_ids = has_truth and 'query' in job.truth.columns %}
  {% set has_requests, only_listed = is_list and job.requests, job.options.queries == 'listed' %}
  {% set nothing_hit = has_own_ids and guarded and not job.items_match %}
  {{ return({
    'steps': probe_sql.those({
      'truth_checks': has_truth,
      'log_checks': job.log,
      'propensity_checks': job.log,
      'credit_checks': job.credits,
      'request_checks': has_requests and (job.conditions.of_requests or job.filters.last or job.filters.is_timed and not job.asked.margin),
      'popularity_checks': lookups.popularity,
      'graph_checks': lookups.triples,
      'item_checks': lookups.catalogue,
      'cycle_checks': 'parent' in lookups.attributes,
    }) if job.checks else [],
    'guards': probe_sql.those({
      'described_items': looked_up_in and guarded,
      'matched_queries': has_own_ids and guarded,
      'nothing_hit': nothing_hit,
      'late_starts': is_list and guarded and probe_sql.may_start_late(job),
      'flat_scores': is_list and job.lists.orders == ['score'] and not job.options.ties and job.sources | rejectattr('is_trec') | list,
      'empty_lists': is_list and probe_sql.doubts_empty_lists(job),
      'shared_queries': has_truth and job.key.run and job.lists.queries == 'judged',
      'shared_clicks': has_truth and probe_sql.may_share_clicks(job),
      'never_shown': has_own_ids and guarded and job.key.truth[1:] and probe_sql.reads_clicks(job),
    }),
    'counts': probe_sql.those({
      'skipped': job.options.max_bad,
      'tied_items': is_list and job.lists.sorted,
      'unknown_items': looked_up_in,
      'lists_left_out': counts_queries and (job.truth or job.lists.only_relevant),
      'unlisted_scored_0': counts_queries and job.truth,
      'unlisted_left_out': counts_queries and job.truth,
      'unanswered': has_requests and not only_listed,
      'requests_left_out': has_requests and only_listed,
      'lists_unrequested': has_requests,
      'uncredited': is_list and job.credits,
      'repeated_events': is_list and job.credits and 'grade' in job.truth.columns,
      'shown_to_no_unit': is_list and job.credits and job.credits.needs_unit,
      'itemless_events': has_truth and probe_sql.may_lack_items(job),
      'unrated': has_truth and 'grade' in job.truth.columns,
      'nothing_hit': nothing_hit,
    }) + probe_sql.logged_counts(job) | list,
    'verdict': probe_sql.those({'nothing_hit': nothing_hit, 'problem': job.checks}),
    'probe_notes': probe_sql.those({
      'upper_bound': is_list and job.over.predictions,
      'unpopular_share': is_list and job.over.predictions and 'popularity' in lookups.weighted_by,
    }),
    'looked_up_in': looked_up_in,
    'unplaced': probe_sql.plan_unplaced(job),
  }) }}
{% endmacro %}
