{# Fails on each row of an evaluation whose input has a problem, or whose `metric` is under `floor`; and when that metric is not there at all. #}
{% test metric_floor(model, metric, floor, min_n=1) %}
SELECT m.metric, m.value, m.problem
FROM (SELECT * FROM {{ model }}) AS m
WHERE m.problem IS NOT NULL OR (m.metric = {{ probe_sql.literal(metric) }} AND m.value < {{ floor }} AND m.n >= {{ min_n }})
UNION ALL
SELECT {{ probe_sql.literal(metric) }}, {{ probe_sql.double('NULL') }}, 'there is no value of this metric'
FROM (SELECT COUNT(CASE WHEN metric = {{ probe_sql.literal(metric) }} THEN value END) AS found FROM {{ model }}) AS m
WHERE m.found = 0
{% endtest %}
