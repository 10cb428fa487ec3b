{# The checks of --requests: of their rows, and of how they fit the lists. #}

{% macro check_request_rows(job) %}
  {% set requested = probe_sql.as_requested(job) %}
  {% set emptied = requested.key.logged_amounts %}
  {% set kept = probe_sql.unchanged(probe_sql.supersede(job, 'request_rows', 'unchecked_requests'), emptied) %}
  {% set padded = probe_sql.when_padded(job, [job.requests], ['query']) %}
  {% set cases %}
      {{ padded }}
      {{ probe_sql.when_bad_property(requested) }}
    {% if 'source_no' in kept %}
      WHEN r.source_no IS NULL
        THEN {{ probe_sql.message('has a run that is none of {names} (-c requests.run=)', names=job.sources | map(attribute='name') | join(', ')) }}
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'request_rows', 'Check: what is wrong with each request.', kept + emptied + ['problem']) %}
  SELECT
    {{ probe_sql.carry('r', kept) }}
    {{ probe_sql.checked_amounts(requested) }}
    {{ probe_sql.unplaced_row(requested, padded) }}
    {% if cases.strip() %}CASE {{ cases }} END{% else %}{{ probe_sql.text('NULL') }}{% endif %} AS problem
  FROM unchecked_requests AS r
  {% endcall %}
{% endmacro %}

{# A text or a user that was taken for the query may well be in several requests. #}
{% macro request_evidence(job, constant) %}
  {% set table = job.requests %}
  {% set repeated %}
    {% if table.get('may_repeat_query') %}
      WHEN COUNT(*) > 1
        THEN {{ probe_sql.message('has {COUNT(*)} rows, and {name} is no id of a request. Name the id with -c query=COLUMN. '
          ~ 'If they are one request, add -c query={name}', name=table.columns.query.name) }}
    {% endif %}
  {% endset %}
  {% set cases %}
      {{ repeated }}
      {{ probe_sql.when_not_constant(job, constant, 'a request') }}
  {% endset %}
    {{ probe_sql.unplaced_rows(probe_sql.as_requested(job), constant, repeated) }}
    {% if cases.strip() %}
    COALESCE({{ probe_sql.spell('rare_min', 'r.problem') }}, CASE {{ cases }} END) AS problem,
    {% else %}
    {{ probe_sql.spell('rare_min', 'r.problem') }} AS problem,
    {% endif %}
{% endmacro %}

{# Whether a list's own time is held against its request's. #}
{% macro keeps_own_time(job) %}{{ return(job.checks and job.requests and job.asked.margin) }}{% endmacro %}

{# What the lists bring along for the checks, besides their problem. #}
{% macro evidence_of_lists(job) %}
  {{ return(probe_sql.those({
    'is_flat': 'flat_scores' in job.audit.guards, 'starts_late': 'late_starts' in job.audit.guards, 'top_grade': probe_sql.limits_logged_grades(job),
    'is_unplaced': job.audit.unplaced,
    'logged_rows': probe_sql.counts_queryless(job),
  }) + probe_sql.page_evidence(job) | list) }}
{% endmacro %}

{% macro evidence_of_requests(job) %}{{ return(probe_sql.those({'unrequested': job.requests, 'is_far': job.requests and job.asked.margin})) }}{% endmacro %}

{% macro requested_evidence_names(job) %}
  {{ return(probe_sql.evidence_of_lists(job) + probe_sql.evidence_of_requests(job) + ['listed', 'problem']) }}
{% endmacro %}

{# Of a request r beside its list l. A list in the margin of the scan may have its request beyond that. #}
{% macro requested_evidence(job) %}
  {% set filters, margin = job.filters, job.asked.margin %}
  {% set is_taken = 'r.is_kept > 0' ~ (' AND l.query_id IS NOT NULL' if job.options.queries == 'listed') %}
  {% set of_both = dict(probe_sql.pages_of_request(job),
    is_unplaced='CASE WHEN ' ~ is_taken ~ ' THEN CASE WHEN r.problem IS NULL THEN l.is_unplaced ELSE r.is_unplaced END END') %}
  {% for name in probe_sql.evidence_of_lists(job) %}
    {{ of_both.get(name, 'l.' ~ name) }} AS {{ name }},
  {% endfor %}
    CASE WHEN r.is_kept IS NULL
    {%- for bound, comparison in [(filters.since, '>='), (filters.until, '<')] if margin and bound %}
      AND l.seconds {{ comparison }} {{ probe_sql.number(bound.instant.timestamp()) }}
    {%- endfor %} THEN l.query_id END AS unrequested,
  {% if margin %}
    {{ probe_sql.bigint(probe_sql.flag('ABS(l.seconds - r.seconds) > ' ~ margin)) }} AS is_far,
  {% endif %}
    {{ probe_sql.bigint(probe_sql.flag(is_taken ~ ' OR r.query_id IS NULL AND l.query_id IS NULL')) }} AS listed,
    CASE WHEN {{ is_taken }} THEN COALESCE({{ probe_sql.constant('in ' ~ job.requests.label ~ ' ') }} || r.problem, l.problem) END AS problem,
{% endmacro %}

{# It is no bad list for --max-bad to leave out: that would take away just the searches with no results. #}
{% macro when_of_no_arm(job) -%}
  {%- if job.requests and job.asked.is_filled %}
      WHEN a.has_no_arm > 0
        THEN {{ probe_sql.message('query {a.query_id} has no list, and {requests} does not say which run served it. Name that column with -c requests.run=COLUMN, '
          ~ 'or count only the requests that have a list with --queries listed.', requests=job.requests.label) }}
  {%- endif %}
{%- endmacro %}

{# No filter can be put to a list with no request, so those are measured against all requests. #}
{% macro request_checks(job) %}
  {% call probe_sql.step(job, 'request_checks', 'Check: how many requests there are, before the filters.') %}
  SELECT COUNT(*) AS size, MIN(r.query_id) AS example_query, {{ probe_sql.text('NULL') }} AS problem
  FROM requests AS r
  {% endcall %}
{% endmacro %}

{# More than the rest, or beyond chance and over a tenth. #}
{% macro are_many(some, rest) -%}
  ({{ some }} > {{ rest }} OR {{ some }} >= {{ probe_sql.beyond_chance() }} AND 9 * {{ some }} > {{ rest }})
{%- endmacro %}

{# Cases for a row t of the totals. #}
{% macro when_requests_misfit(job) %}
  {% set label, is_narrowed = job.requests.label, 'request_checks' in job.audit.steps %}
  {% set unrequested, answered, far = 'SUM(t.lists_unrequested) OVER ()', 'COALESCE(SUM(t.answered) OVER (), 0)', 'SUM(t.far_lists) OVER ()' %}
  {% set example = 'request_checks.example_query' if is_narrowed else 'MIN(t.listed_query) OVER ()' %}
  {% if not job.options.allow_unmatched %}
        WHEN {{ probe_sql.are_many(unrequested, 'request_checks.size' if is_narrowed else answered) }}
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(unrequested) ~ '} lists have no request in {label}: ids look like "{MIN(t.unrequested) OVER ()}" here and "{' ~ example ~ '}" there. '
            ~ 'Map them with -c query={run}. If the requests cover a shorter time, add --since and --until. To leave those lists out, add --allow-unmatched.',
            label=label, run=' and -c run=' if job.asked.joined_on[1:] else '') }}
  {% endif %}
  {% if job.asked.margin %}
        WHEN {{ probe_sql.are_many(far, answered ~ ' - ' ~ far) }}
          THEN {{ probe_sql.message('{' ~ probe_sql.bigint(far) ~ '} lists are more than {hours} hours from their requests, so --since and --until cannot go by their time. '
            ~ 'Add -c rankings.time=', hours=job.asked.margin // 3600) }}
  {% endif %}
  {% if not (job.options.allow_unmatched or job.options.queries == 'listed' or job.conditions.of_requests or job.filters.last or job.continues) %}
        WHEN {{ answered }} = 0 AND SUM(t.unanswered) OVER () > 0
          THEN {{ probe_sql.message('no request of {label} has a list{why}', label=label,
            why=probe_sql.why_no_lists(job)) }}
  {% endif %}
{% endmacro %}

{% macro why_no_lists(job) %}
  {% set lists, requests = job.sources[0], job.requests %}
  {% for name, preset in probe_sql.preset_table().items() if 'rows' in lists.columns and preset.columns.get('rankings.item') in requests.seen %}
    {{ return('. To take the lists from its ' ~ preset.columns['rankings.item'] ~ ', use --preset ' ~ name ~ ' --rankings ' ~ requests.label ~ ' --clicks ' ~ lists.label) }}
  {% endfor %}
  {{ return('. ' ~ ("If the lists' time is not that of their requests, add -c rankings.time= . " if job.asked.margin)
    ~ ('The lists are the rows with ' ~ lists.columns.rows.name | truncate(200, true, '…', 0) ~ ' (-c rankings.rows=). ' if 'rows' in lists.columns)
    ~ 'If none had results, add --allow-unmatched.') }}
{% endmacro %}
