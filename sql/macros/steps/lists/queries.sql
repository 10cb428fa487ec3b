{# `answers`: every list and every judged query of each run, side by side. #}
{% macro answers(job) %}
  {% set columns -%}
    {{ probe_sql.list_beside(job) }}
    {{- probe_sql.carry('s', job.key.buckets + probe_sql.those({'relevant_items': job.lists.only_relevant})) }}
    {%- for view in job.needs.views %}{{ probe_sql.carry(probe_sql.alias_of(view), probe_sql.part_names(view.metrics, with_lists=false)) }}{% endfor %}
    {{- probe_sql.list_parts(job) }}
  {%- endset %}
  {% call probe_sql.step(job, 'answers', "Each list, beside its query's score.") %}
  SELECT {{ columns.strip().rstrip(',') }}{{ probe_sql.evidence(probe_sql.answer_evidence(job)) if job.checks }}
  {{ probe_sql.lists_joined(job, 'query_scores') if job.needs.views else 'FROM lists AS l' }}
    {% for view in job.needs.views[1:] %}
      {% set alias = probe_sql.alias_of(view) %}
  LEFT JOIN {{ probe_sql.scores_step(view) }} AS {{ alias }} ON {{ probe_sql.same(alias, 's' if view.over == 'hits' else 'l', job.key.list + job.key.buckets) }}
    {% endfor %}
    {% if job.needs.sizes and job.lists.sorted %}
  LEFT JOIN list_lengths AS n ON {{ probe_sql.same('n', 'l', job.key.list) }}
    {% endif %}
  {% endcall %}
{% endmacro %}

{% macro lists_joined(job, step) -%}
  FROM lists AS l
  {{ 'FULL' if job.truth else 'LEFT' }} JOIN {{ step }} AS s ON {{ probe_sql.same('s', 'l', job.key.list) }}
{%- endmacro %}

{# Of that join, the columns that say which query a row is of and whether it counts. #}
{% macro list_beside(job) -%}
  {%- if job.truth -%}
    {% for name in job.key.list %}COALESCE(l.{{ name }}, s.{{ name }}) AS {{ name }},
    {% endfor -%}
    CASE WHEN l.query_id IS NOT NULL THEN 1 ELSE 0 END AS is_listed,
    CASE WHEN s.query_id IS NOT NULL THEN 1 ELSE 0 END AS is_judged,
    {% else %}{{ probe_sql.carry('l', job.key.list) }}
  {%- endif -%}
  {{ probe_sql.carry('l', job.key.properties + job.key.period + job.summary.times + probe_sql.those({'has_list': job.requests or job.log, 'is_asked': job.log})) }}
{%- endmacro %}

{% macro alias_of(view) %}{{ 's' if view.over == 'hits' else 'v' }}{{ view.suffix }}{% endmacro %}

{#
  `queries`: which queries count, with their slices, units and weights. Where every run must answer
  every query, these are the query's own: a run that skipped it gets them from the judgments, else from the other runs.
#}
{% macro list_queries(job) %}
  {% call probe_sql.step(job, 'queries', 'Which queries count: those ' ~ job.lists.queries ~ (', with a relevant item' if job.lists.only_relevant) ~ '.') %}
  {{ probe_sql.counted(job, 'answers', probe_sql.part_names(job.aggregates), job.checks) }}
  {% endcall %}
{% endmacro %}

{# The rows of a step like `answers`, with the columns that are `kept`. A query may have several. #}
{% macro counted(job, answers, kept, has_evidence=false) %}
  {% set lists, conditions, is_shared = job.lists, job.conditions, probe_sql.shares_queries(job) %}
  {% set of_query = 'OVER (PARTITION BY a.query_id)' %}
  {% set is_listed = 'MAX(a.is_listed) ' ~ of_query ~ ' = 1' if is_shared else 'a.is_listed = 1' %}
  {% set passes = '(' ~ is_listed ~ ' OR j.is_picked = 1)' if conditions.truth_vouches else is_listed %}
  {% set rules = probe_sql.those({'a.is_listed = 1': job.truth and lists.queries != 'judged'}) + probe_sql.those({
    'a.query_id IS NOT NULL': job.requests and not job.truth,
    'a.is_asked > 0': job.log,
    'a.has_list > 0': job.options.queries == 'listed',
    'a.is_judged = 1': lists.queries != 'served',
    passes: lists.queries == 'judged' and conditions.needs_list,
    'j.is_picked = 1': conditions.only_of_truth,
    'a.relevant_items > 0': lists.only_relevant,
    'a.list_problem IS NULL': job.options.max_bad,
  }) %}
  {% for name in job.key.buckets %}{% do rules.append('a.' ~ name ~ ' IS NOT NULL') %}{% endfor %}
  {% set properties %}
    {% for name in job.key.period + job.key.slices %}
    {{ probe_sql.of_query(job, name) }} AS {{ name }},
    {% endfor %}
    {% if 'candidates' in job.key.amounts %}
    a.candidates AS candidates,
    {% endif %}
    {% if 'weight' in job.key.amounts %}
    COALESCE({{ probe_sql.of_query(job, 'weight') }}, 1) AS weight,
    {% endif %}
    {% if job.statistics.reads_unit %}
    -- A query with no unit is one of its own.
    COALESCE('u' || {{ 'COALESCE(a.unit, MAX(a.unit) ' ~ of_query ~ ')' if is_shared else 'a.unit' }}, 'q' || {{ probe_sql.text('a.query_id') }}) AS unit,
    {% elif job.key.unit %}
    a.query_id AS unit,
    {% endif %}
  {% endset %}
  SELECT {{ probe_sql.carry('a', job.key.run + ['query_id'] + job.key.searched + job.key.buckets + job.summary.times + kept) }}
    {%- if rules %}
    CASE WHEN {{ rules | join(' AND ') }} THEN 1 ELSE 0 END
    {%- else %}1
    {%- endif %} AS counted{{ probe_sql.more(properties) }}{{ probe_sql.evidence(probe_sql.query_evidence(job, rules)) if has_evidence }}
  FROM {{ answers }} AS a
    {% if probe_sql.has_judged_queries(job) %}
  LEFT JOIN judged_queries AS j ON j.query_id = a.query_id
    {% endif %}
{% endmacro %}

{% macro shares_queries(job) %}{{ return(job.key.run and job.lists.queries == 'judged') }}{% endmacro %}

{# A list's own value. With no list, that of the judgments, else the one that the other runs agree on. #}
{% macro of_query(job, name) -%}
  {%- if name in job.key.only_judged -%}
    j.{{ name }}
  {%- elif probe_sql.shares_queries(job) -%}
    CASE
      WHEN a.is_listed = 1 THEN a.{{ name }}
    {%- if name in job.key.judged %}
      WHEN j.{{ name }} IS NOT NULL THEN j.{{ name }}
    {%- endif %}
      WHEN MIN(a.{{ name }}) OVER (PARTITION BY a.query_id) = MAX(a.{{ name }}) OVER (PARTITION BY a.query_id)
        THEN MIN(a.{{ name }}) OVER (PARTITION BY a.query_id)
    END
  {%- elif name in job.key.judged -%}
    CASE WHEN a.is_listed = 1 THEN a.{{ name }} ELSE j.{{ name }} END
  {%- else -%}
    a.{{ name }}
  {%- endif -%}
{%- endmacro %}
