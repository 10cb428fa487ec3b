{# Fails on each row of an evaluation whose input has a problem, or whose `metric` is empty or under `floor`; and when that metric is not there at all. #}
{% test metric_floor(model, metric, floor, min_n=1) %}
{{ probe_sql.failing_rows(model, metric, 'floor', floor, min_n) }}
{% endtest %}
