{#
  `lists` again, with a row for each request that the filters keep. A list with no request is there for the
  checks to count, with no keys, so that it joins nothing and makes no run or slice.
#}
{% macro requested_lists(job) %}
  {% set asked, keys = job.asked, job.key.list %}
  {% set is_filled = asked.is_filled %}
  {% set of_list = probe_sql.supersede(job, 'lists', 'logged_lists') | reject('in', keys + ['seconds']) | list %}
  {% set of_request = keys if is_filled else asked.joined_on %}
  {% set has_list = 'l.query_id IS NOT NULL' %}
  {% set times = probe_sql.those({'seconds': job.filters.last or job.summary.times, 'is_date': 'is_date' in job.summary.times}) %}
  {% set facts %}
    {% for name in keys %}
    {% if name in of_request %}r.{{ name }}{% else %}CASE WHEN r.is_kept > 0 THEN l.{{ name }} END{% endif %} AS {{ name }},
    {% endfor %}
    {{ probe_sql.carry('r', asked.facts + times) }}
    {% if job.filters.every %}
    {{ probe_sql.period_number(job.filters, 'r.seconds', 'r.is_date') }} AS period_no,
    {% endif %}
    {{ probe_sql.carry('l', of_list) }}
    {% if is_filled %}
    r.answers_all AS answers_all,
    COUNT(l.query_id) OVER (PARTITION BY r.query_id) AS answers,
    {% endif %}
  {% endset %}
  {% set columns = keys + asked.facts + job.key.period + of_list + ['has_list'] + (probe_sql.requested_evidence_names(job) if job.checks else []) %}
  {% do probe_sql.answering_runs(job) if is_filled %}
  {% call probe_sql.step(job, 'lists', 'A row for each request, with its list if it has one.', columns + times) %}
  SELECT {{ probe_sql.bigint(probe_sql.flag(has_list)) }} AS has_list{{ probe_sql.more(facts) }}{{ probe_sql.evidence(probe_sql.requested_evidence(job)) if job.checks }}
    {% if is_filled %}
  FROM (SELECT r.*, {{ probe_sql.pick('u', asked.unnamed + ['answers_all']) }} FROM requests AS r CROSS JOIN answering_runs AS u) AS r
    {% else %}
  FROM requests AS r
    {% endif %}
  {{ 'FULL' if job.checks else 'LEFT' }} JOIN logged_lists AS l ON {{ probe_sql.same('l', 'r', of_request) }}
  WHERE {{ 'COALESCE(r.is_kept, 1) > 0' if job.checks else 'r.is_kept > 0' }}
  {% endcall %}
  {% do probe_sql.lists_of_arms(job) if is_filled %}
  {% do probe_sql.latest_requests(job) if job.filters.last %}
{% endmacro %}

{% macro answering_runs(job) %}
  {% set run = job.asked.unnamed %}
  {% call probe_sql.step(job, 'answering_runs', 'Runs that share their requests must each answer all. The arms of an experiment share none.') %}
  SELECT {{ probe_sql.carry('u', run) }}{{ probe_sql.bigint(probe_sql.flag('MAX(u.mostly_shares) OVER () > 0 OR COUNT(*) OVER () = 1')) }} AS answers_all
  FROM (
    SELECT {{ probe_sql.carry('l', run) }}{{ probe_sql.flag('2 * COUNT(CASE WHEN l.runs > 1 THEN 1 END) >= COUNT(*)') }} AS mostly_shares
    FROM (SELECT {{ probe_sql.carry('l', run) }}COUNT(*) {{ probe_sql.over('l', job.asked.joined_on) }} AS runs FROM logged_lists AS l) AS l
    GROUP BY {{ probe_sql.columns_of('l', run) }}
  ) AS u
  {% endcall %}
{% endmacro %}

{% macro lists_of_arms(job) %}
  {% set columns = probe_sql.supersede(job, 'lists', 'expected_lists') %}
  {% call probe_sql.step(job, 'lists', "In an experiment, a request is only of the arm that listed it.", columns + probe_sql.those({'has_no_arm': job.checks})) %}
  SELECT {{ probe_sql.pick('l', columns) }}{{ probe_sql.evidence(probe_sql.bigint(probe_sql.flag('l.answers_all < 1 AND l.answers < 1')) ~ ' AS has_no_arm') if job.checks }}
  FROM expected_lists AS l
  WHERE l.has_list > 0 OR COALESCE(l.answers_all, 1) > 0 OR l.answers < 1
  {% endcall %}
{% endmacro %}

{# --last. As in `latest_lists`, what is to be reported stays. #}
{% macro latest_requests(job) %}
  {% set columns = probe_sql.supersede(job, 'lists', 'dated_lists') %}
  {% set run = job.key.run + probe_sql.those({'has_list': job.options.queries == 'listed'}) %}
  {% set latest_first -%}
    OVER ({{ probe_sql.partition_by('l', run) }}
      ORDER BY {{ probe_sql.flag('l.query_id IS NULL') }}, COALESCE(l.seconds, 1e300) DESC, {{ probe_sql.by_bytes(probe_sql.text('l.query_id')) }} DESC)
  {%- endset %}
  {% call probe_sql.step(job, 'lists', "Each run's latest requests.", columns + probe_sql.dropped_time(job)) %}
  SELECT {{ probe_sql.pick('l', columns) }}{{ probe_sql.first_dropped(job, 'l') }}
  FROM (
    SELECT l.*, ROW_NUMBER() {{ latest_first }} AS age{% if probe_sql.dropped_time(job) %}, LEAD(l.seconds) {{ latest_first }} AS earlier_seconds{% endif %}
    FROM dated_lists AS l
  ) AS l
  WHERE l.age <= {{ job.filters.last }} OR l.query_id IS NULL
  {% endcall %}
{% endmacro %}
