{#
  PROBE's cells, as two small tables, and the columns by which predictions are grouped:
    curves       a row for each way of scoring a rank
    weights      a row for each metric: its curve and its beta
    group, scored_by, counted_by   the result's keys; what the score reads; what commonness reads
    weighed_by   the kinds of commonness
#}
{% macro plan_grid(job) %}
  {% set numbers, curves, weights = {}, [], [] %}
  {% for metric in job.over.predictions %}
    {% set curve = (metric.alpha, metric.scale, metric.k, metric.missing) %}
    {% if curve not in numbers %}
      {% do numbers.update({curve: numbers | length + 1}) %}
      {% do curves.append([numbers[curve], probe_sql.number(metric.alpha), metric.scale | int,
        probe_sql.number(metric.k or probe_sql.largest()), (metric.missing == 'best') | int]) %}
    {% endif %}
    {% do weights.append([metric.no, numbers[curve], probe_sql.number(metric.beta), (metric.weights == 'graph') | int]) %}
  {% endfor %}
  {% set kinds, read = job.over.predictions | selectattr('beta') | map(attribute='weights') | list, job.lookups.weighted_by %}
  {{ return({
    'curves': curves,
    'weights': weights,
    'group': job.key.group + job.key.unit,
    'scored_by': ['position', 'missed'] + probe_sql.those({'candidates': job.over.predictions | selectattr('scale') | list}),
    'counted_by': read + probe_sql.those({'relation_share': 'degree' in read}),
    'weighed_by': probe_sql.those({
      'graph_commonness': 'graph' in kinds, 'entity_commonness': 'entity' in kinds, 'unpopular': 'unpopular_share' in job.audit.probe_notes,
    }),
    'problem': probe_sql.those({'problem': probe_sql.checks_predictions(job)}),
  }) }}
{% endmacro %}
