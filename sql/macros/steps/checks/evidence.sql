{# What the steps of the calculation gather for the checks and the notes on their way from the lists to the totals. #}

{# The condition under which a metric finds nothing on a shown item. #}
{% macro is_unknown_when_shown(job) %}
  {% set attributes = job.lookups.attributes %}
  {{ return(probe_sql.those({
    'i.category IS NULL': 'category' in attributes, 'i.norm IS NULL': 'embedding' in attributes,
    'i.item_id IS NULL': 'parent' in attributes, 'p.item_id IS NULL': 'popularity' in job.needs.columns,
  }) | join(' OR ')) }}
{% endmacro %}

{% macro shown_evidence(job) %}
  {% if 'v' in job.audit.looked_up_in %}
    CASE WHEN {{ probe_sql.is_unknown_when_shown(job) }} THEN 1 ELSE 0 END AS is_unknown,
  {% endif %}
{% endmacro %}

{% macro score_evidence(job, view) %}
  {% set alias = probe_sql.alias_of(view) %}
  {% if alias == 's' and job.truth %}
    COUNT(h.position) AS shown_items,
  {% endif %}
  {% for name, sum in probe_sql.sums_of_ratios(job) %}
    {{ sum }} AS {{ name }},
  {% endfor %}
  {% if alias == 's' and job.lists.sorted %}
    COUNT(CASE WHEN h.relevant AND h.tied = 1 THEN 1 END) AS tied_items,
  {% endif %}
  {% if alias in job.audit.looked_up_in %}
    {% set table = 'h' if alias == 's' else 's' %}
    COUNT({{ table }}.position) AS looked_up,
    SUM(CASE WHEN {{ table }}.position IS NOT NULL THEN {{ table }}.is_unknown END) AS unknown_items,
  {% endif %}
{% endmacro %}

{% macro answer_evidence(job) %}
  {% for name in ['looked_up', 'unknown_items'] if job.audit.looked_up_in %}
    {% for table in job.audit.looked_up_in %}COALESCE({{ table }}.{{ name }}, 0){{ ' + ' if not loop.last }}{% endfor %} AS {{ name }},
  {% endfor %}
    {{ probe_sql.carry('s', probe_sql.those({'shown_items': job.truth, 'tied_items': job.lists.sorted})) }}
    {{ probe_sql.carry('s', probe_sql.sums_of_ratios(job) | map('first') | list) }}{{ probe_sql.carry('l', probe_sql.evidence_of_asked(job)[1:]) }}
    {{ probe_sql.carry('l', probe_sql.evidence_of_lists(job) + probe_sql.evidence_of_requests(job) + probe_sql.those({'has_no_arm': job.requests and job.asked.is_filled})) }}
  {% if 'empty_lists' in job.audit.guards %}
    {{ probe_sql.is_logged_empty(job) }} AS is_empty,
  {% endif %}
    {{ 'COALESCE(l.listed, 0)' if job.truth or job.requests or job.log else 1 }} AS listed, l.problem AS list_problem,
{% endmacro %}

{# `rules` are those by which a query counts. #}
{% macro query_evidence(job, rules) %}
  {% set looks_up = job.audit.looked_up_in %}
    {{ probe_sql.carry('a', probe_sql.those({
      'listed': true, 'is_judged': job.truth, 'shown_items': job.truth, 'tied_items': job.lists.sorted, 'looked_up': looks_up, 'unknown_items': looks_up,
      'starts_late': 'late_starts' in job.audit.guards, 'is_unplaced': job.audit.unplaced,
      'is_flat': 'flat_scores' in job.audit.guards, 'is_empty': 'empty_lists' in job.audit.guards, 'has_list': job.requests,
    }) + probe_sql.evidence_of_asked(job) + probe_sql.sums_of_ratios(job) | map('first') | list + probe_sql.evidence_of_requests(job) + probe_sql.page_evidence(job) | list) }}
  {% for name in job.key.buckets[:1] %}
    CASE WHEN ROW_NUMBER() OVER ({{ probe_sql.partition_by('a', job.key.list) }} ORDER BY COALESCE(a.{{ name }}, -1) DESC) = 1 THEN 1 ELSE 0 END AS is_first,
  {% endfor %}
  {% if 'shared_queries' in job.audit.guards %}
    CASE WHEN {{ probe_sql.runs_differ(job.key.run, 'CASE WHEN a.listed = 1 THEN a.', ' END', 'OVER (PARTITION BY a.query_id)') }} THEN 1 ELSE 0 END AS is_shared,
  {% endif %}
  {% if 'shared_clicks' in job.audit.guards %}
    {{ probe_sql.has_twin(job, job.key.truth) }} AS shares_clicks,
  {% endif %}
  {% if 'never_shown' in job.audit.guards %}
    {{ probe_sql.has_twin(job, ['query_id']) }} AS has_twin,
    {{ probe_sql.is_clicked_somewhere(job) }} AS is_clicked_somewhere,
  {% endif %}
    CASE WHEN a.list_problem IS NOT NULL THEN {{ probe_sql.message('query {a.query_id} ') }} || a.list_problem END AS bad_list,
    CASE WHEN a.listed = 1 AND a.query_id IS NULL
      THEN {{ probe_sql.no_query_message(job) }}{{ probe_sql.when_of_no_arm(job) }}{{ probe_sql.when_grade_too_high(job) }}{{ probe_sql.when_undescribed(job, rules) }} END AS problem,
{% endmacro %}

{# --max-bad does not leave such a list out, as that would change the other metrics. #}
{% macro when_grade_too_high(job) -%}
  {%- if probe_sql.limits_logged_grades(job) %}
      WHEN a.top_grade > {{ job.needs.max_grade }} THEN {{ probe_sql.message('query {a.query_id} ') }} || {{ probe_sql.bad_grade_message(job.needs.max_grade, 'a.top_grade') }}
  {%- endif %}
{%- endmacro %}

{# A query that counts must have a weight: any that was made up for it would decide which run wins. #}
{% macro when_undescribed(job, rules) -%}
  {%- if job.key.only_judged %}
      WHEN j.problem IS NOT NULL THEN {{ probe_sql.message('in {truth}, query {a.query_id} ', truth=job.truth.label) }} || j.problem || '.'
  {%- endif %}
  {%- if 'weight' in job.key.only_judged or 'weight' in job.key.amounts and job.lists.queries == 'judged' %}
      WHEN {{ (rules + ['a.list_problem IS NULL']) | unique | join(' AND ') }} AND {{ probe_sql.of_query(job, 'weight') }} IS NULL
    {%- if 'weight' in job.key.only_judged %}
        THEN {{ probe_sql.message('query {a.query_id} has no weight in {truth} that is a number from 0 to 1e15.', truth=job.truth.label) }}
    {%- else %}
        THEN {{ probe_sql.message('query {a.query_id} has no list, and no weight from the truth or from runs that agree on one. '
          ~ ('Name one in {truth} with -c relevance.weight=COLUMN, or leave' if job.truth.option == 'relevance' else 'Leave')
          ~ ' such queries out with --queries common.', truth=job.truth.label) }}
    {%- endif %}
  {%- endif %}
{%- endmacro %}

{# Whether there are two runs in a window. Each of their `keys` stands between `before` and `after`. #}
{% macro runs_differ(keys, before, after, window) -%}
  {% for key in keys if key != 'seed' -%}
    MIN({{ before }}{{ key }}{{ after }}) {{ window }} <> MAX({{ before }}{{ key }}{{ after }}) {{ window }}{{ ' OR ' if not loop.last }}
  {%- else -%}
    FALSE
  {%- endfor %}
{%- endmacro %}

{# By name: the aggregate, and what it is of. Each can be taken over the units first, and then over those. #}
{% macro total_evidence(job) %}
  {% set counts, guards = job.audit.counts, job.audit.guards %}
  {% set listed = 'q.listed * q.is_first' if job.key.buckets and job.shape == 'rankings' else 'q.listed' %}
  {% set matches = 'matched_queries' in guards %}
  {{ return({
    'lists': ('SUM', listed),
    'bad_lists': ('SUM', 'CASE WHEN q.bad_list IS NULL THEN 0 ELSE ' ~ listed ~ ' END'),
    'tied_items': ('SUM', 'q.counted * COALESCE(q.tied_items, 0)') if 'tied_items' in counts,
    'looked_up': ('SUM', 'q.counted * q.looked_up') if 'unknown_items' in counts,
    'unknown_items': ('SUM', 'q.counted * q.unknown_items') if 'unknown_items' in counts,
    'lists_left_out': ('COUNT', 'CASE WHEN q.listed = 1 AND q.counted = 0 AND q.bad_list IS NULL THEN 1 END') if 'lists_left_out' in counts,
    'unlisted_scored_0': ('COUNT', 'CASE WHEN q.listed = 0 AND q.counted = 1 THEN 1 END') if 'unlisted_scored_0' in counts,
    'unlisted_left_out': ('COUNT', 'CASE WHEN ' ~ ('q.has_list IS NULL' if job.requests else 'q.listed = 0') ~ ' AND q.counted = 0 THEN 1 END') if 'unlisted_left_out' in counts,
    'started_lists': ('COUNT', 'q.starts_late') if 'late_starts' in guards,
    'late_lists': ('SUM', 'q.starts_late') if 'late_starts' in guards,
    'flat_lists': ('SUM', listed ~ ' * COALESCE(q.is_flat, 0)') if 'flat_scores' in guards,
    'empty_lists': ('SUM', 'q.is_empty') if 'empty_lists' in guards,
    'matched_queries': ('SUM', 'q.listed * q.is_judged') if matches,
    'unjudged_query': ('MIN', 'CASE WHEN q.is_judged = 0 THEN q.query_id END') if matches,
    'unlisted_query': ('MIN', 'CASE WHEN q.listed = 0 THEN q.query_id END') if matches,
    'shown_items': ('SUM', 'q.shown_items') if 'nothing_hit' in guards,
    'is_shared': ('MAX', 'q.is_shared') if 'shared_queries' in guards,
    'shared_lists': ('SUM', listed ~ ' * q.shares_clicks') if 'shared_clicks' in guards,
    'twin_lists': ('SUM', listed ~ ' * q.has_twin') if 'never_shown' in guards,
    'clicked_somewhere': ('SUM', listed ~ ' * q.is_clicked_somewhere') if 'never_shown' in guards,
    'listed_query': ('MIN', 'CASE WHEN ' ~ ('q.has_list IS NOT NULL' if job.requests else 'q.listed = 1') ~ ' THEN q.query_id END') if 'shared_queries' in guards or job.requests,
    'answered': ('SUM', listed ~ ' * q.has_list') if job.requests,
    'unanswered': ('SUM', 'q.counted * ' ~ listed ~ ' * (1 - q.has_list)') if 'unanswered' in counts,
    'requests_left_out': ('COUNT', 'CASE WHEN q.has_list < 1 THEN 1 END') if 'requests_left_out' in counts,
    'lists_unrequested': ('COUNT', 'q.unrequested') if job.requests,
    'unrequested': ('MIN', 'q.unrequested') if job.requests,
    'far_lists': ('SUM', listed ~ ' * q.is_far') if job.requests and job.asked.margin,
    'bad_list': ('MIN', 'q.bad_list'),
    'problem': ('MIN', 'q.problem'),
  }.items() | selectattr(1) | list + probe_sql.logged_totals(job) + probe_sql.page_totals(job).items() | list) }}
{% endmacro %}

{% macro coverage_evidence(job, covered, size) %}
    CASE
      WHEN {{ covered }} > {{ size }}
        THEN {{ probe_sql.message('the lists show {' ~ covered ~ '} items, which is more than --candidates.') }}
  {% if job.lookups.size_from != 'option' and not job.options.allow_unmatched %}
      WHEN {{ covered }} = 0 AND COUNT(*) >= {{ probe_sql.beyond_chance() }}
        THEN {{ probe_sql.message('no item shown, such as "{MIN(s.item_id)}", is in --{source}. Spell them alike, or add --allow-unmatched.', source=job.lookups.size_from) }}
  {% endif %}
    END AS problem,
{% endmacro %}
