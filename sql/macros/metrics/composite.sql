{# Hit Rate and MRR, each against a target, and diversity, in one number.
   Needs: lists; --items with category #}
{% macro composite(k=none, hit_rate_weight=0.4, mrr_weight=0.4, diversity_weight=0.2, hit_rate_target=0.8, mrr_target=0.6) %}
  {% set parameters = {
    'hit_rate_weight': (hit_rate_weight, 0.4), 'mrr_weight': (mrr_weight, 0.4), 'diversity_weight': (diversity_weight, 0.2),
    'hit_rate_target': (hit_rate_target, 0.8), 'mrr_target': (mrr_target, 0.6),
  } %}
  {% for name, (value, default) in parameters.items() %}
    {% do probe_sql.check_range('composite: ' ~ name, value, 0.001 if 'target' in name else 0, 1) %}
  {% endfor %}
  {{ return({
    'name': probe_sql.metric_name('composite', k, parameters), 'k': k, 'over': 'metrics',
    'components': [probe_sql.hit_rate(k), probe_sql.mrr(k)] + ([probe_sql.diversity(k)] if diversity_weight else []),
    'formula': 'composite_of', 'weights': [hit_rate_weight, mrr_weight, diversity_weight], 'targets': [hit_rate_target, mrr_target],
  }) }}
{% endmacro %}

{# From SQL for the values of its components. #}
{% macro composite_of(metric, hit_rate, mrr, diversity=none) -%}
  {{ probe_sql.number(metric.weights[0]) }} * {{ probe_sql.smaller(1, hit_rate ~ ' / ' ~ probe_sql.number(metric.targets[0])) }}
        + {{ probe_sql.number(metric.weights[1]) }} * {{ probe_sql.smaller(1, mrr ~ ' / ' ~ probe_sql.number(metric.targets[1])) }}
        {%- if diversity %}
        + {{ probe_sql.number(metric.weights[2]) }} * ({{ diversity }})
        {%- endif %}
{%- endmacro %}
