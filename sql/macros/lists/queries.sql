{# `queries`: every list and every judged query of each run, with its score and whether it counts. #}

{% macro list_queries(job) %}
  {% set keys = job.list_keys %}
  {% set separate = job.truth_from != 'rankings' %}
query_scores AS (
  SELECT
    {{ probe_sql.carry('h', keys) }}
    {{ probe_sql.metric_aggregates(job) }}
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
  {{ probe_sql.group_by('h', keys) }}
),
  {% set listed = 'l.listed = 1' if separate else 'TRUE' %}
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
  {% if job.max_bad %}{% do rules.append('l.problem IS NULL') %}{% endif %}
-- Which queries count: {{ job.queries }}{{ ', with a relevant item' if job.only_relevant else '' }}.
queries AS (
  SELECT
    {% for key in keys %}
    {{ 'COALESCE(l.%s, s.%s)' | format(key, key) if separate else 'l.' ~ key }} AS {{ key }},
    {% endfor %}
    {{ probe_sql.carry('l', job.property_keys | reject('eq', 'weight') | list + job.period_keys) }}
    {% if 'weight' in job.amounts %}
    COALESCE(l.weight, 1) AS weight,
    {% endif %}
    {{ probe_sql.carry('s', job.part_names + (['tied_items'] if job.sorted else []) + (['shown_items'] if separate else [])) }}
    {{ 'COALESCE(l.listed, 0)' if separate else 1 }} AS listed,
    {% if separate and job.run_keys and job.queries == 'judged' %}
    {{ runs_listing }} AS runs_listing,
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
),
{% endmacro %}
