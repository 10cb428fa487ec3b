{# Fails on each row of an evaluation whose input has a problem, or whose `metric` is empty or over `ceiling`; and when that metric is not there at all. #}
{% test metric_ceiling(model, metric, ceiling, min_n=1) %}
{{ probe_sql.failing_rows(model, metric, 'ceiling', ceiling, min_n) }}
{% endtest %}
