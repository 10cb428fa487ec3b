{# What is particular to each shape of input. #}

{% macro plan_lists(job, rankings, relevance, clicks, columns, queries, renumber) %}
  {% if relevance is not none and clicks is not none %}
    {{ probe_sql.refuse('Give either --relevance (every judged query counts) or --clicks (every served list counts).') }}
  {% endif %}
  {% set truth_from = 'relevance' if relevance is not none else 'clicks' if clicks is not none else 'rankings' %}
  {% set order = 'score' if columns.get('rankings.score', columns.get('score')) else 'rank' %}
  {% set in_array = '[]' in columns.get('rankings.item', columns.get('item', '')) | string %}
  {% set sources = probe_sql.bind_each('rankings', rankings, columns,
    ['query', 'item'] + ([] if in_array else [order]) + ['grade'] * (truth_from == 'rankings') + ['time'] * job.reads_time,
    ['run', 'weight', 'candidates'] + ([order] if in_array else []), job.first_rank) %}
  {% set truth_in_array = '[]' in columns.get(truth_from ~ '.item', columns.get('item', '')) | string %}
  {% set truth = none if truth_from == 'rankings'
    else probe_sql.bind(truth_from, clicks if relevance is none else relevance, columns,
      ['query', 'item'] + ([] if truth_in_array else ['grade']), ['time'] + (['grade'] if truth_in_array else [])) %}
  {% do probe_sql.require(sources + ([truth] if truth else []), ['query', 'item']) %}
  {% do probe_sql.require(sources | rejectattr('columns.score', 'defined') | list, ['rank'], ', and no score (-c score=)') %}
  {% if not truth %}
    {% do probe_sql.require(sources, ['grade'], ' to say what was clicked, and neither --relevance nor --clicks') %}
  {% endif %}
  {% set default = 'judged' if truth_from == 'relevance' else 'served' %}
  {% set counted = default if queries in (none, 'relevant') or not truth else queries %}
  {% set by_score = probe_sql.any_has(sources, 'score') %}
  {% do job.update({
    'sources': sources, 'truth': truth, 'truth_from': truth_from,
    'queries': counted, 'only_relevant': queries == 'relevant',
    'every_run_answers': default == 'judged' or counted == 'judged',
    'has_ranks': probe_sql.any_has(sources, 'rank'),
    'sorted': true if renumber else by_score,
    'sorted_with_gaps': by_score and probe_sql.any_has(sources, 'rank') and not renumber,
  }) %}
{% endmacro %}

{% macro bind_ranks(job, ranks, columns, metrics) %}
  {% set from_column = not (job.candidates or job.triples or job.popularity)
    and probe_sql.listed(metrics) | selectattr('scale', 'defined') | selectattr('scale') | list %}
  {% set assumed = ['rank'] + ['time'] * job.reads_time + (['candidates'] if from_column else [])
    + (['head', 'relation', 'tail'] + ([] if job.side else ['side']) if job.triples else ['item'] if job.popularity else []) %}
  {% set optional = ['query', 'item', 'head', 'relation', 'tail', 'side', 'candidates', 'run', 'weight'] | reject('in', assumed) | list %}
  {% do job.update({'sources': probe_sql.bind_each('ranks', ranks, columns, assumed, optional)}) %}
  {% do probe_sql.require(job.sources, ['rank']) %}
{% endmacro %}

{% macro plan_ranks(job) %}
  {% for metric in job.metrics if metric.get('missing') == 'best' or 'last_position' in metric.get('numerator', '')
    or 'nonrelevant' in metric.get('numerator', '') %}
    {{ probe_sql.refuse(metric.name ~ ' needs whole lists (--rankings)' ~ (', or a cutoff such as @10.' if 'last_position' in metric.get('numerator', '') and not metric.k else '.')) }}
  {% endfor %}
  {% set target_is_end = job.weighted_by.popularity and not probe_sql.any_has(job.sources, 'item') and probe_sql.any_has(job.sources, 'head') %}
  {% set reads_side = job.candidates_from_graph or job.weighted_by.degree or target_is_end %}
  {% if reads_side or job.closed_graph %}
    {% do probe_sql.require(job.sources + job.triples, ['head', 'relation', 'tail']) %}
  {% elif job.weighted_by.popularity %}
    {% do probe_sql.require(job.sources, ['item'], ' to look up in --popularity') %}
  {% endif %}
  {% set unidentified = [] %}
  {% for table in job.sources %}
    {% if 'side' in table.columns and job.side %}
      {{ probe_sql.refuse(table.label ~ ' has a side column, and --side is for ranks without one. To keep one side, filter with --where.') }}
    {% elif reads_side and 'side' not in table.columns and not job.side %}
      {{ probe_sql.refuse(table.label ~ ': no side column says whether the head or the tail was predicted. Name it with -c side=COLUMN, or give --side tail or --side head.') }}
    {% endif %}
    {% if 'query' not in table.columns and ['head', 'relation', 'tail'] | reject('in', table.columns) | list %}
      {% do unidentified.append(table) %}
    {% endif %}
  {% endfor %}
  {% if unidentified and job.sample is not none %}
    {% do probe_sql.require(unidentified, ['query'], ' to choose the --sample by') %}
  {% endif %}
  {% do job.update({
    'reads_side': reads_side, 'reads_triples': reads_side or job.closed_graph, 'identified': not unidentified,
    'triples': job.triples if job.candidates_from_graph or job.weighted_by.degree or job.closed_graph else [],
  }) %}
{% endmacro %}
