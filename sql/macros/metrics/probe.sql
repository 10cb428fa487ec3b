{# Rank quality with a dial for sharpness (alpha) and one against popularity bias (beta).
   Needs: the number of candidates; for beta above 0, --popularity or a graph #}
{% macro probe(k=none, alpha=1, beta=0, scale=true, weights='graph', missing='zero') %}
  {% do probe_sql.check_range('probe: alpha', alpha, -16, 16) %}
  {% do probe_sql.check_range('probe: beta', beta, 0, 8) %}
  {% do probe_sql.check_choice('probe: scale', scale, [true, false]) %}
  {% do probe_sql.check_choice('probe: weights', weights, ['graph', 'entity']) %}
  {% do probe_sql.check_choice('probe: missing', missing, ['zero', 'best']) %}
  {% if not scale and (alpha < 0 or (alpha == 0 and k is none)) %}
    {{ probe_sql.refuse('probe(scale=false) needs alpha above 0, or alpha=0 with a cutoff; here alpha is ' ~ alpha ~ '.') }}
  {% endif %}
  {# It has no aggregates of its own: probe/grid.sql computes all of a job's cells together. #}
  {{ return({
    'name': probe_sql.metric_name('probe', k, {
      'alpha': (alpha, 1), 'beta': (beta, 0), 'scale': (scale == true, true), 'weights': (weights, 'graph'), 'missing': (missing, 'zero'),
    }, shown=['alpha', 'beta']),
    'k': k, 'over': 'predictions', 'alpha': alpha, 'beta': beta, 'scale': scale == true, 'weights': weights, 'missing': missing,
  }) }}
{% endmacro %}
