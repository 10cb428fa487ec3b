{# Numbers the metrics, and works out which steps and sources they need. #}
{% macro plan_metrics(job, given) %}
  {% set has_column = probe_sql.any_has(job.sources, 'candidates') %}
  {% set knows_candidates = job.candidates or has_column or job.triples or job.popularity %}
  {% set metrics = [] %}
  {% for metric in probe_sql.listed(given) if metric is not mapping or 'name' not in metric %}
    {{ probe_sql.refuse('Give each metric as a call of its macro, such as probe_sql.mrr(k=10), not as "' ~ metric ~ '".') }}
  {% endfor %}
  {% for metric in (probe_sql.listed(given) or probe_sql.default_metrics()) | unique(attribute='name')
    if knows_candidates or not metric.get('if_possible') %}
    {% set numbered = dict(metric, no=loop.index) %}
    {% if metric.get('weights') and not job.has_train %}{% do numbered.update({'weights': 'entity'}) %}{% endif %}
    {% do metrics.append(numbered) %}
  {% endfor %}
  {% set aggregates = metrics | selectattr('numerator', 'defined') | list %}
  {% set probes = metrics | rejectattr('numerator', 'defined') | list %}
  {% set weights = probes | selectattr('beta') | map(attribute='weights') | list %}
  {% set needs_candidates = probes | selectattr('scale') | list | length > 0 %}
  {% if weights and not job.has_train and not job.popularity %}
    {{ probe_sql.refuse('probe with beta above 0 needs to know how popular each target is: give --popularity, or --train or --graph for a knowledge graph.') }}
  {% elif needs_candidates and not knows_candidates %}
    {{ probe_sql.refuse('probe needs the number of candidates: give --candidates N, a candidates column, --graph or --popularity; or use probe(scale=false).') }}
  {% endif %}

  {% set on_lists = probes | length > 0 and job.shape == 'rankings' %}
  {% set by_popularity = 'entity' in weights and job.popularity is not none %}
  {% set part_names, uses = [], ['hit_number relevant_count last_position'] if on_lists else [] %}
  {% for metric in aggregates %}
    {% for part in ['numerator', 'denominator'] if metric[part] %}
      {% do part_names.append(part ~ '_' ~ metric.no) %}
      {% do uses.append(metric[part]) %}
    {% endfor %}
  {% endfor %}
  {% set cutoffs = metrics | map(attribute='k') | list %}
  {% set derives_candidates = needs_candidates and not job.candidates and not has_column %}
  {% do job.update({
    'metrics': metrics, 'aggregates': aggregates, 'probes': probes, 'part_names': part_names,
    'uses': uses | join(' '),
    'depth': none if probes or none in cutoffs else cutoffs | max,
    'max_grade': aggregates | map(attribute='max_grade') | reject('none') | min | default(probe_sql.largest()),
    'needs_candidates': needs_candidates,
    'candidates_from_graph': derives_candidates and job.triples | length > 0,
    'weighted_by': {'popularity': by_popularity, 'degree': 'graph' in weights or ('entity' in weights and not by_popularity)},
    'popularity': job.popularity if by_popularity or (derives_candidates and not job.triples) else none,
    'reports_upper_bound': on_lists,
    'reports_unpopular': on_lists and by_popularity,
    'probe_notes': ['upper_bound'] * on_lists + ['unpopular_share'] * (on_lists and by_popularity),
  }) %}
{% endmacro %}

{% macro default_metrics() %}
  {{ return([probe_sql.hit_rate(1), probe_sql.hit_rate(3), probe_sql.hit_rate(5), probe_sql.hit_rate(10),
    probe_sql.mrr(), probe_sql.ndcg(10), dict(probe_sql.probe(), if_possible=true)]) }}
{% endmacro %}
