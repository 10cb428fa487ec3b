{# `queries`: every list and every judged query of each run, with its score and whether it counts. #}

{% macro list_queries(job) %}
  {% set keys = job.list_keys %}
  {% set separate = job.truth_from != 'rankings' %}
query_scores AS (
  SELECT
    {{ probe_sql.carry('h', keys + job.bucket_keys) }}
    {{ probe_sql.metric_aggregates(job, 'hits') }}
    {% if 'h.freshness' in job.uses %}
    COUNT(h.position) AS looked_up,
    SUM(CASE WHEN h.position IS NOT NULL THEN h.is_unknown END) AS unknown_items,
    {% endif %}
    {% if job.only_relevant %}
    COUNT(CASE WHEN h.relevant THEN 1 END) AS relevant_items,
    {% endif %}
    {% if separate %}
    {{ probe_sql.spell('nullable', 'COUNT(h.position)') }} AS shown_items,
    {% endif %}
    {% if job.sorted %}
    COUNT(CASE WHEN h.relevant AND h.tied = 1 THEN 1 END) AS tied_items,
    {% endif %}
  FROM hits AS h
  {{ probe_sql.group_by('h', keys + job.bucket_keys) }}
),
  {% set listed = 'l.listed = 1' %}
  {% set rules = [] if not separate else {
    'served': [listed],
    'common': [listed, 's.shown_items IS NOT NULL'],
    'judged': ['s.shown_items IS NOT NULL'],
  }[job.queries] %}
  {% set query = 'COALESCE(l.query_id, s.query_id)' %}
  {% set runs_listing = 'COUNT(l.listed) OVER (PARTITION BY %s)' | format(query) %}
  {% if separate and job.queries == 'judged' and job.filtered %}
    {% do rules.append(runs_listing ~ ' > 0' if job.run_keys else listed) %}
  {% endif %}
  {% if job.only_relevant %}{% do rules.append('s.relevant_items > 0') %}{% endif %}
  {% for key in job.bucket_keys %}{% do rules.append('s.%s IS NOT NULL' | format(key)) %}{% endfor %}
  {% if job.max_bad %}{% do rules.append('l.problem IS NULL') %}{% endif %}
-- Which queries count: {{ job.queries }}{{ ', with a relevant item' if job.only_relevant else '' }}.
queries AS (
  SELECT
    {% for key in keys %}
    {{ 'COALESCE(l.%s, s.%s)' | format(key, key) if separate else 'l.' ~ key }} AS {{ key }},
    {% endfor %}
    {{ probe_sql.carry('l', job.property_keys | reject('in', ['weight', 'unit']) | list + job.period_keys) }}
    {% if job.unit_keys %}
    {% set id = query if separate else 'l.query_id' %}
    {# A query that a run did not answer is still its user's. One with no user is a unit of its own. #}
    {% set unit = 'COALESCE(l.unit, MAX(l.unit) OVER (PARTITION BY %s))' | format(id) if job.run_keys and job.queries == 'judged' else 'l.unit' %}
    {{ "COALESCE('u' || %s, 'q' || %s)" | format(unit, probe_sql.text(id)) if job.reads_unit else id }} AS unit,
    {% endif %}
    {% if 'weight' in job.amounts %}
    COALESCE(l.weight, 1) AS weight,
    {% endif %}
    {{ probe_sql.carry('s', job.parts_of.hits + job.bucket_keys + (['tied_items'] if job.sorted else []) + (['shown_items'] if separate else [])) }}
    {{ probe_sql.carry('v', job.parts_of.shown) }}
    {% for name in ['looked_up', 'unknown_items'] if probe_sql.looks_up_items(job) %}
    {% for table in probe_sql.looks_up_items(job) %}{{ ' + ' if not loop.first else '' }}COALESCE({{ table }}.{{ name }}, 0){% endfor %} AS {{ name }},
    {% endfor %}
    {% for key in job.bucket_keys %}
    {{ probe_sql.flag('l.query_id IS NULL OR ROW_NUMBER() %s = 1' | format(probe_sql.over('l', keys, 'COALESCE(s.%s, -1) DESC' | format(key)))) }} AS is_first,
    {% endfor %}
    {{ 'COALESCE(l.listed, 0)' if separate else 1 }} AS listed,
    {% if separate and job.run_keys and job.queries == 'judged' %}
    {{ probe_sql.flag(probe_sql.runs_differ(job, 'l', 'OVER (PARTITION BY %s)' | format(query))) }} AS is_shared,
    {% endif %}
    {{ probe_sql.flag(rules | join(' AND ')) if rules else 1 }} AS counted,
    CASE WHEN l.problem IS NOT NULL THEN {{ probe_sql.message('query {} ', ['l.query_id']) }} || l.problem END AS bad_list,
    CASE WHEN {{ 'l.listed = 1 AND ' if separate else '' }}l.query_id IS NULL THEN 'some rows have no query (-c query=).' END AS problem,
  {% if separate %}
  FROM lists AS l
  FULL JOIN query_scores AS s ON {{ probe_sql.same('s', 'l', keys) }}
  {% else %}
  FROM lists AS l
  LEFT JOIN query_scores AS s ON {{ probe_sql.same('s', 'l', keys) }}
  {% endif %}
  {{ 'LEFT JOIN shown_scores AS v ON ' ~ probe_sql.same('v', 'l', keys) if job.parts_of.shown else '' }}
),
{% endmacro %}

{# The aliases, in `queries`, of the steps that count items which --items or --popularity lacks. #}
{% macro looks_up_items(job) %}
  {{ return(['s'] * ('h.freshness' in job.uses) + (['v'] if job.parts_of.shown and probe_sql.unknown_in_shown(job) else [])) }}
{% endmacro %}

{% macro runs_differ(job, table, window) %}
  {% set tests = [] %}
  {% for key in job.run_keys if key != 'seed' %}{% do tests.append('MIN({0}.{1}) {2} <> MAX({0}.{1}) {2}'.format(table, key, window)) %}{% endfor %}
  {{ return(tests | join(' OR ') or 'FALSE') }}
{% endmacro %}
