{# With checks, this reads what their pass over the rankings left of each list, and saves a pass of its own. #}
{% macro lists(job) %}
  {% set keys, properties = job.key.list, job.key.properties %}
  {% set has_length = job.needs.list_length and not job.lists.sorted %}
  {% set has_floor = job.lists.has_floor %}
  {% set counts = probe_sql.list_counts(job) %}
  {% set columns = keys + properties + job.key.period + job.summary.times + counts | list + probe_sql.those({'last_position': has_length, 'score_floor': has_floor, 'seconds': probe_sql.keeps_own_time(job)}) %}
  {% set facts %}
    {% for name in properties + job.summary.times %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if job.filters.every %}
    {{ probe_sql.period_number(job.filters, 'MIN(r.seconds)', 'MIN(r.is_date)') }} AS period_no,
    {% endif %}
    {% if probe_sql.keeps_own_time(job) %}
    MIN(r.seconds) AS seconds,
    {% endif %}
    {% if has_length %}
    MAX(r.position) AS last_position,
    {% endif %}
    {% for name, count in counts.items() %}
    {{ 'SUM(r.' ~ name ~ ')' if job.checks else count }} AS {{ name }},
    {% endfor %}
    {% if has_floor %}
    MIN(r.score_floor) AS score_floor,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'lists', 'A row for each list.', columns) %}
  SELECT {{ probe_sql.pick('r', keys) }}{{ probe_sql.more(facts) }}{{ probe_sql.evidence(probe_sql.list_evidence(job)) if job.checks }}
  FROM {{ 'list_blocks' if job.checks else 'ranking_rows' }} AS r
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  {% endcall %}
{% endmacro %}
