{# Which of --train, --popularity and --items the metrics need. One that they do not is never read. #}

{% macro candidates_from(job) %}
  {{ return('scores' if job.from_scores else 'option' if job.candidates else 'column' if probe_sql.any_has(job.sources, 'candidates')
    else 'graph' if job.triples else 'items' if job.catalogue else 'popularity' if job.popularity else none) }}
{% endmacro %}

{% macro plan_lookups(job, buckets) %}
  {% set weights = job.probes | selectattr('beta') | map(attribute='weights') | list %}
  {% set scaled = job.probes | selectattr('scale') | list | length > 0 %}
  {% set needs_candidates = scaled or 'h.candidates' in job.uses %}
  {% set source = probe_sql.candidates_from(job) %}
  {% set size_from = 'option' if job.candidates else 'items' if job.catalogue else 'popularity' if job.popularity else none %}
  {% if weights and not job.has_train and not job.popularity %}
    {{ probe_sql.refuse('probe with beta above 0 needs to know how popular each target is: give --popularity, or --train or --graph for a knowledge graph.') }}
  {% elif needs_candidates and not source %}
    {{ probe_sql.refuse(('probe' if scaled else 'amri') ~ ' needs the number of candidates: give --candidates N, a candidates column, --graph, --items or --popularity'
      ~ ('; or use probe(scale=false).' if scaled else '.')) }}
  {% elif job.coverages and not size_from %}
    {{ probe_sql.refuse('coverage needs the catalogue: give --items, --popularity or --candidates N.') }}
  {% elif not job.popularity %}
    {% do probe_sql.refuse_users(job, ['s.popularity'], 'needs --popularity.') %}
  {% endif %}

  {% set has = job.catalogue.columns if job.catalogue else {} %}
  {% set attributes = [] %}
  {% for column, roles in [('h.freshness', ['age', 'published']), ('s.steps', ['parent', 'embedding']), ('s.category_', ['category']), ('s.embedding_', ['embedding'])]
    if column in job.uses %}
    {% set found = roles | select('in', has) | list %}
    {% if not found %}{% do probe_sql.refuse_users(job, [column], 'needs --items with a column ' ~ roles | join(' or ') ~ ' (-c ' ~ roles[0] ~ '=).') %}{% endif %}
    {% do attributes.extend(found[:1] if 'age' in roles else found) %}
  {% endfor %}
  {% if 'embedding' in attributes and not probe_sql.spelling('dot') %}
    {% do probe_sql.refuse_users(job, ['s.steps', 's.embedding_'], 'on embeddings needs vector arithmetic, which probe-sql does not have on ' ~ probe_sql.dialect() ~ '.') %}
  {% endif %}

  {% set by_popularity = 'entity' in weights and job.popularity is not none %}
  {% set bucket_by = none if not buckets else 'popularity' if job.popularity else 'degree' %}
  {% set sizes = ([source] if needs_candidates else []) + ([size_from] if job.coverages or 's.catalogue' in job.uses else []) %}
  {% set on_lists = job.probes | length > 0 and job.shape == 'rankings' %}
  {% set weighted_by = {'popularity': by_popularity, 'degree': 'graph' in weights or ('entity' in weights and not by_popularity)} %}
  {% do job.update({
    'needs_candidates': needs_candidates, 'candidates_from': source if needs_candidates else none, 'size_from': size_from,
    'weighted_by': weighted_by, 'bucket_by': bucket_by,
    'needs_degrees': weighted_by.degree or bucket_by == 'degree',
    'needs_target': by_popularity or bucket_by == 'popularity',
    'attributes': attributes | unique | list,
    'catalogue': job.catalogue if attributes or 'items' in sizes else none,
    'popularity': job.popularity if by_popularity or bucket_by or 'popularity' in sizes or 's.popularity' in job.uses else none,
    'reports_upper_bound': on_lists,
    'reports_unpopular': on_lists and by_popularity,
    'probe_notes': ['upper_bound'] * on_lists + ['unpopular_share'] * (on_lists and by_popularity),
  }) %}
{% endmacro %}

{# The catalogue's size, from --candidates, --items or --popularity: its SQL, and the join that this needs. #}
{% macro catalogue_size(job, source) %}
  {% set checks = {'items': 'item_checks', 'popularity': 'popularity_checks'}.get(source) %}
  {{ return({
    'sql': source ~ '_size.items' if checks else probe_sql.number(job.candidates or 0),
    'join': 'CROSS JOIN %s AS %s_size' | format(checks, source) if checks else '',
  }) }}
{% endmacro %}
