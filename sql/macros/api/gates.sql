{# Floors and ceilings: --floor and --ceiling in the runner, metric_floor and metric_ceiling in dbt. #}

{# Refuses a gate that a worse run would pass more easily, or that nothing could fail. `prefix` makes a `kind` the user's word. #}
{% macro check_gate(metric, kind, bound, prefix) %}
  {% set fitting = 'ceiling' if metric.get('lower_is_better') else 'floor' %}
  {% if kind != fitting %}
    {{ probe_sql.refuse(prefix ~ kind ~ ': for ' ~ metric.name ~ ', ' ~ ('lower' if fitting == 'ceiling' else 'higher')
      ~ ' is better. Give it a ' ~ prefix ~ fitting ~ '.') }}
  {% elif kind == 'ceiling' and metric.is_built_in and not metric.unbounded and bound | float > 1 %}
    {{ probe_sql.refuse(prefix ~ kind ~ ': ' ~ metric.name ~ ' is a share from 0 to 1, so it could never be too high. For 5%, write 0.05.') }}
  {% endif %}
{% endmacro %}

{# The rows that fail a generic test. Only of a built-in metric does the name tell which way is better. #}
{% macro failing_rows(model, metric, kind, bound, min_n) %}
  {% set name = modules.re.match('\\w*', metric).group(0) %}
  {# While dbt parses a test, a macro cannot be looked up by its name. #}
  {% do probe_sql.check_gate(probe_sql[name](), kind, bound, 'metric_') if execute | default(true) and name in probe_sql.built_in_metrics() %}
  {% set is_it, limit = 'm.metric = ' ~ probe_sql.literal(metric), probe_sql.double(bound) %}
  {% set excess = limit ~ ' - m.value' if kind == 'floor' else 'm.value - ' ~ limit %}
SELECT m.metric, m.value, m.problem
FROM (SELECT * FROM {{ model }}) AS m
WHERE m.problem IS NOT NULL
  OR ({{ is_it }} AND m.n >= {{ min_n }} AND (m.value IS NULL OR {{ excess }} > 1e-12 * ABS({{ limit }})))
UNION ALL
SELECT {{ probe_sql.literal(metric) }}, {{ probe_sql.double('NULL') }}, 'there is no value of this metric'
FROM (SELECT COUNT(CASE WHEN {{ is_it }} THEN m.value END) AS found FROM (SELECT * FROM {{ model }}) AS m) AS m
WHERE m.found = 0
{% endmacro %}
