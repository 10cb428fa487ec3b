{#
  Numbers the metrics, and sorts them by what they are computed over:
    aggregates  'hits' or 'shown'; the components of a composite are among them
    probes      'predictions'
    coverages   'catalogue'
    composites  'metrics'
#}
{% macro plan_metrics(job, given) %}
  {% for metric in probe_sql.listed(given) if metric is not mapping or 'over' not in metric %}
    {{ probe_sql.refuse('Give each metric as a call of its macro, such as probe_sql.mrr(k=10), not as "' ~ metric ~ '".') }}
  {% endfor %}
  {% set metrics, components, candidates_from = [], [], probe_sql.candidates_from(job) %}
  {% for metric in (probe_sql.listed(given) or probe_sql.default_metrics()) | unique(attribute='name')
    if candidates_from or not metric.get('if_possible') %}
    {% do metrics.append(dict(metric, no=loop.index)) %}
    {% if metric.get('ungraded') and job.get('is_ungraded') %}{% do metrics[-1].update({'numerator': metric.ungraded}) %}{% endif %}
    {% if metric.over == 'predictions' and not job.has_train %}{% do metrics[-1].update({'weights': 'entity'}) %}{% endif %}
  {% endfor %}
  {% set composites = metrics | selectattr('over', 'eq', 'metrics') | list %}
  {% for metric in composites %}
    {% for component in metric.components %}{% do components.append(dict(component, no=metrics | length + components | length + 1)) %}{% endfor %}
    {% do metric.update({'components': components[-(metric.components | length):]}) %}
  {% endfor %}
  {% set aggregates = metrics | selectattr('over', 'in', ['hits', 'shown']) | list + components %}
  {% set probes = metrics | selectattr('over', 'eq', 'predictions') | list %}

  {% set part_names = {'hits': [], 'shown': []} %}
  {% set uses = ['hit_number relevant_count last_position'] if probes and job.shape == 'rankings' else [] %}
  {% set above = {} %}
  {% for metric in aggregates %}
    {% do above.update(metric.above) %}
    {% for part in ['numerator', 'denominator'] if metric[part] %}
      {% do part_names[metric.over].append(part ~ '_' ~ metric.no) %}
      {% do uses.append(metric[part]) %}
    {% endfor %}
  {% endfor %}
  {% set cutoffs = metrics | map(attribute='k') | list %}
  {% set shown_cutoffs = (metrics + components) | selectattr('over', 'in', ['shown', 'catalogue']) | map(attribute='k') | list %}
  {% do job.update({
    'metrics': metrics, 'aggregates': aggregates, 'probes': probes, 'composites': composites,
    'coverages': metrics | selectattr('over', 'eq', 'catalogue') | list,
    'parts_of': part_names, 'part_names': part_names.hits + part_names.shown,
    'uses': uses | join(' '), 'above': above,
    'depth': none if probes or none in cutoffs else cutoffs | max,
    'reads_shown': shown_cutoffs | length > 0,
    'shown_depth': none if none in shown_cutoffs or not shown_cutoffs else shown_cutoffs | max,
    'max_grade': aggregates | map(attribute='max_grade') | reject('none') | min | default(probe_sql.largest()),
    'needs_every_rank': aggregates | selectattr('refuses_misses') | list,
  }) %}
{% endmacro %}

{% macro default_metrics() %}
  {{ return([probe_sql.hit_rate(1), probe_sql.hit_rate(3), probe_sql.hit_rate(5), probe_sql.hit_rate(10),
    probe_sql.mrr(), probe_sql.ndcg(10), dict(probe_sql.probe(), if_possible=true)]) }}
{% endmacro %}

{# Refuses the first metric whose SQL names one of these columns. #}
{% macro refuse_users(job, names, reason) %}
  {% for metric in job.aggregates %}
    {% for name in names if name in metric.numerator %}{{ probe_sql.refuse(metric.name ~ ' ' ~ reason) }}{% endfor %}
  {% endfor %}
{% endmacro %}
