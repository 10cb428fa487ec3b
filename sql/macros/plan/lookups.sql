{% macro size_from(job) %}
  {{ return('option' if job.options.candidates else 'items' if job.given.catalogue else 'popularity' if job.given.popularity else none) }}
{% endmacro %}

{% macro candidates_from(job) %}
  {% if job.shape == 'scores' %}{{ return('scores') }}{% endif %}
  {{ return('option' if job.options.candidates else 'column' if probe_sql.any_has(job.sources, 'candidates')
    else 'graph' if job.given.triples else probe_sql.size_from(job)) }}
{% endmacro %}

{#
  Which of --train, --popularity and --items the metrics need. One that they do not is never read.
    candidates_from, size_from   where N and the catalogue's size come from, if they are needed
    weighted_by    what PROBE's weights read: 'popularity', 'degree'
    bucket_by      the same for --by popularity
    attributes     the columns of --items that are read
#}
{% macro plan_lookups(job) %}
  {% set given, needs, probes = job.given, job.needs.columns, job.over.predictions %}
  {% set weights = probes | selectattr('beta') | map(attribute='weights') | list %}
  {% set is_scaled = probes | selectattr('scale') | list %}
  {% if weights and not given.train and not given.popularity %}
    {{ probe_sql.refuse('probe with beta above 0 needs to know how popular each target is: give --popularity, or --train or --graph for a knowledge graph.') }}
  {% elif is_scaled and not probe_sql.candidates_from(job) %}
    {{ probe_sql.refuse('probe needs the number of candidates: give --candidates N, a candidates column, --graph, --items or --popularity; or use probe(scale=false).') }}
  {% endif %}

  {% set attributes = [] %}
  {% for need, roles in probe_sql.attributes_for().items() if need in needs %}
    {% set found = roles | select('in', given.catalogue.columns) | list %}
    {% do attributes.extend(found[:1] if need == 'freshness' else found) %}
  {% endfor %}
  {% set candidates_from = probe_sql.candidates_from(job) if is_scaled or 'candidates' in needs else none %}
  {% set size_from = probe_sql.size_from(job) if job.over.catalogue or 'catalogue' in needs else none %}
  {% set weighted_by = probe_sql.those({
    'popularity': 'entity' in weights and given.popularity,
    'degree': 'graph' in weights or ('entity' in weights and not given.popularity),
  }) %}
  {% set bucket_by = none if not job.slices | selectattr('is_bucket') | list else 'popularity' if given.popularity else 'degree' %}
  {% set read = weighted_by + [bucket_by, candidates_from, size_from] %}
  {% set is_closed = given.train and given.train.is_whole_graph and not job.options.allow_unmatched %}
  {{ return({
    'candidates_from': candidates_from, 'size_from': size_from, 'weighted_by': weighted_by, 'bucket_by': bucket_by,
    'attributes': attributes | unique | list,
    'catalogue': given.catalogue if attributes or 'items' in read else none,
    'popularity': given.popularity if 'popularity' in read + needs or 'catalogue' in needs else none,
    'triples': given.triples if 'graph' in read or 'degree' in read or is_closed or job.shape == 'scores' else [],
    'degrees': 'degree' in read,
    'is_closed': true if is_closed else false,
  }) }}
{% endmacro %}
