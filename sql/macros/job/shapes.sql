{# What is particular to each shape of input. #}

{% macro bind_lists(job, rankings, relevance, clicks, columns, queries, renumber) %}
  {% if relevance is not none and clicks is not none %}
    {{ probe_sql.refuse('Give either --relevance (every judged query counts) or --clicks (every served list counts).') }}
  {% endif %}
  {% set truth_from = 'relevance' if relevance is not none else 'clicks' if clicks is not none else 'rankings' %}
  {% set order = 'score' if columns.get('rankings.score', columns.get('score')) else 'rank' %}
  {% set in_array = '[]' in columns.get('rankings.item', columns.get('item', '')) | string %}
  {% set sources = probe_sql.bind_each('rankings', rankings, columns,
    ['query', 'item'] + ([] if in_array else [order]) + ['grade'] * (truth_from == 'rankings') + ['time'] * job.reads_time,
    ['run', 'seed', 'unit', 'weight', 'candidates'] + ([order] if in_array else []), job.first_rank) %}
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
    'is_ungraded': not job.step and ('grade' not in truth.columns if truth else sources | rejectattr('columns.grade.type', 'eq', 'boolean') | list == []),
    'has_ranks': probe_sql.any_has(sources, 'rank'),
    'sorted': true if renumber else by_score,
    'sorted_with_gaps': by_score and probe_sql.any_has(sources, 'rank') and not renumber,
  }) %}
{% endmacro %}

{% macro plan_lists(job) %}
  {% for metric in job.needs_every_rank %}{{ probe_sql.refuse(metric.name ~ ' needs the rank of every answer: --ranks or --scores.') }}{% endfor %}
  {% if job.bucket_by %}
    {% set reason = 'does not split by the popularity of the relevant items (--by popularity).' %}
    {% do probe_sql.refuse_users(job, ['s.position', 'relevant_count', 'nonrelevant'], reason) %}
    {% for metric in job.coverages %}{{ probe_sql.refuse(metric.name ~ ' ' ~ reason) }}{% endfor %}
  {% endif %}
{% endmacro %}

{% macro bind_ranks(job, given, columns, metrics) %}
  {% set triple = ['head', 'relation', 'tail'] + ([] if job.side else ['side']) %}
  {% set from_column = not (job.candidates or job.triples or job.popularity or job.catalogue)
    and (probe_sql.listed(metrics) | selectattr('scale', 'defined') | selectattr('scale') | list or 'h.candidates' in metrics | string) %}
  {% set assumed = ['time'] * job.reads_time + (triple + ['candidate', 'score'] if job.from_scores
    else ['rank'] + (['candidates'] if from_column else []) + (triple if job.triples or job.hide else ['item'] if job.popularity else [])) %}
  {% set optional = ['run', 'seed', 'unit', 'weight', 'side'] + ([] if job.from_scores else ['query', 'item', 'head', 'relation', 'tail', 'candidates']) %}
  {% do job.update({'sources': probe_sql.bind_each('scores' if job.from_scores else 'ranks', given, columns, assumed, optional | reject('in', assumed) | list)}) %}
  {% do probe_sql.require(job.sources, ['candidate', 'score'] if job.from_scores else ['rank']) %}
{% endmacro %}

{% macro plan_ranks(job) %}
  {% do probe_sql.refuse_users(job, ['s.position', 'nonrelevant', 'h.freshness'], 'needs whole lists (--rankings).') %}
  {% for metric in job.coverages + job.probes | selectattr('missing', 'eq', 'best') | list %}
    {{ probe_sql.refuse(metric.name ~ ' needs whole lists (--rankings).') }}
  {% endfor %}
  {% do probe_sql.refuse_users(job, ['last_position'], 'needs the length of a list: give --rankings, or a cutoff such as @10 in its place.') %}
  {% for share in job.hide %}{% do probe_sql.check_range('--hide', share, 0, 0.99) %}{% endfor %}
  {% do probe_sql.check_range('--repeats', job.repeats, 1, 100) %}
  {% set target_is_end = job.needs_target and not probe_sql.any_has(job.sources, 'item') and probe_sql.any_has(job.sources, 'head') %}
  {% set needs_graph = job.candidates_from == 'graph' or job.needs_degrees or job.closed_graph or job.from_scores %}
  {% set reads_side = job.candidates_from == 'graph' or job.needs_degrees or target_is_end or job.from_scores or job.hide | length > 0 %}
  {% if reads_side or job.closed_graph %}
    {% do probe_sql.require(job.sources + job.triples, ['head', 'relation', 'tail']) %}
  {% elif job.needs_target %}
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
  {% if job.compares and not job.reads_unit %}
    {% do probe_sql.require(unidentified, ['query'], ' by which to pair the runs, and no unit (-c unit=)') %}
  {% endif %}
  {% if unidentified and job.sample is not none %}
    {% do probe_sql.require(unidentified, ['query'], ' to choose the --sample by') %}
  {% endif %}
  {% do job.update({
    'reads_side': reads_side, 'reads_triples': reads_side or job.closed_graph, 'identified': not unidentified,
    'triples': job.triples if needs_graph else [],
  }) %}
{% endmacro %}
