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
  {% set terms = [] %}
  {% for weight, target in [(hit_rate_weight, hit_rate_target), (mrr_weight, mrr_target)] %}
    {% do terms.append(probe_sql.number(weight) ~ ' * ' ~ probe_sql.smaller(1, probe_sql.ratio('{%d}' | format(loop.index0), probe_sql.number(target)))) %}
  {% endfor %}
  {# {0}, {1} and {2} stand for the values of the components. #}
  {{ return({
    'name': probe_sql.metric_name('composite', k, parameters), 'k': k, 'over': 'metrics',
    'components': [probe_sql.hit_rate(k), probe_sql.mrr(k)] + ([probe_sql.diversity(k)] if diversity_weight else []),
    'formula': (terms + ([probe_sql.number(diversity_weight) ~ ' * {2}'] if diversity_weight else [])) | join(' + '),
  }) }}
{% endmacro %}
