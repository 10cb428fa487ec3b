{#
  Numbers the metrics, settles the needs of each, and sorts them by what they are computed over:
    'hits', 'shown'  sums over queries; the components of a composite are among them
    'predictions'    PROBE
    'catalogue'      coverage
    'metrics'        composites
#}
{% macro plan_metrics(job) %}
  {% set asked = probe_sql.listed(job.options.metrics) or probe_sql.default_metrics(job.options.logged) %}
  {% for metric in asked if metric is not mapping or 'over' not in metric %}
    {{ probe_sql.refuse('Give each metric as a call of its macro, such as probe_sql.mrr(k=10), not as "' ~ metric ~ '".') }}
  {% endfor %}
  {% set obstacles, has_candidates = probe_sql.obstacles(job), probe_sql.candidates_from(job) %}
  {% set metrics, components = [], [] %}
  {% for metric in asked | unique(case_sensitive=true, attribute='name') if has_candidates or not metric.get('if_possible') %}
    {% do metrics.append(probe_sql.fitted(job, metric, loop.index, obstacles)) %}
  {% endfor %}
  {% for metric in metrics if metric.over == 'metrics' %}
    {% set first = components | length %}
    {% for component in metric.components %}
      {% do components.append(probe_sql.fitted(job, component, metrics | length + components | length + 1, obstacles)) %}
    {% endfor %}
    {% do metric.update(components=components[first:]) %}
  {% endfor %}
  {% set over = {'hits': [], 'shown': [], 'predictions': [], 'catalogue': [], 'metrics': []} %}
  {% for metric in metrics + components %}{% do over[metric.over].append(metric) %}{% endfor %}
  {{ return({'metrics': metrics, 'over': over, 'aggregates': over.hits + over.shown}) }}
{% endmacro %}

{% macro default_metrics(is_logged=false) %}
  {{ return([probe_sql.hit_rate(1), probe_sql.hit_rate(3), probe_sql.hit_rate(5), probe_sql.hit_rate(10), probe_sql.mrr()]
    + ([] if is_logged else [probe_sql.ndcg(10), dict(probe_sql.probe(), if_possible=true)])) }}
{% endmacro %}

{# A metric as this job computes it. Nothing here depends on the other metrics. #}
{% macro fitted(job, metric, number, obstacles) %}
  {% set metric = probe_sql.reweighted(job, metric) if probe_sql.log_of(job) else metric %}
  {% set traits = {
    'whole_lists': metric.over in ('shown', 'catalogue') or metric.get('of_list') or metric.get('missing') == 'best',
    'all_shown': metric.over in ('shown', 'catalogue') or metric.get('of_list'),
    'every_rank': metric.get('refuses_misses'),
    'own_relevance': metric.get('min_grade') is not none,
    'size': metric.over == 'catalogue',
  } %}
  {% for need in obstacles if traits.get(need) or need in (metric.get('needs') or []) %}
    {{ probe_sql.refuse(metric.name ~ ' ' ~ obstacles[need]) }}
  {% endfor %}
  {% set fitted = dict(metric, no=number) %}
  {% if metric.over == 'predictions' and not job.given.train %}
    {% do fitted.update(weights='entity') %}
  {% elif metric.over in ('hits', 'shown') %}
    {% do fitted.update(
      obstacles=obstacles,
      needs=probe_sql.needs_over(metric.over) | reject('in', obstacles) | list if metric.needs is none else metric.needs,
      leaves_out='> 0' if metric.over == 'shown' and metric.denominator or 'denominator' in metric.of_list else none) %}
    {% do fitted.update(ignores_truth=probe_sql.is_of_lists_alone(metric) or metric.over == 'shown' and not fitted.needs | select('in', ['grade', 'nearness']) | list) %}
    {% if metric.ungraded and probe_sql.is_ungraded(job) %}
      {% do fitted.update(numerator=metric.ungraded, needs=fitted.needs | reject('eq', 'ideal_position' if metric.needs else '') | list) %}
    {% endif %}
    {% if job.options.max_bad %}{% do fitted.update(probe_sql.without_unscorable(fitted)) %}{% endif %}
  {% endif %}
  {{ return(fitted) }}
{% endmacro %}

{% macro is_ungraded(job) %}
  {{ return(job.shape == 'rankings' and not job.options.step
    and ('grade' not in job.truth.columns if job.truth else probe_sql.all_typed(job.sources, ['grade'], ['boolean']))) }}
{% endmacro %}

{# --max-bad leaves a miss, or a rank beyond its candidates, out of only the metrics that cannot score it. #}
{% macro without_unscorable(metric) %}
  {% set scorable = probe_sql.those({
    'MIN(h.position) IS NOT NULL': metric.refuses_misses,
    'MIN(h.candidates) IS NOT NULL': 'candidates' in metric.needs,
  }) | join(' AND ') %}
  {% set numerator %}CASE WHEN {{ scorable }} THEN {{ probe_sql.verbatim(metric.numerator) }} END{% endset %}
  {% set denominator %}CASE WHEN {{ scorable }} THEN COALESCE({{ probe_sql.verbatim(metric.denominator or 1) }}, 0) END{% endset %}
  {{ return({'numerator': numerator, 'denominator': denominator, 'leaves_out': 'IS NOT NULL'} if scorable else {}) }}
{% endmacro %}
