{# Checks the options, and works out everything that the steps need to know. Options have the names of the flags. #}
{% macro job(
  rankings=none, relevance=none, clicks=none, ranks=none, scores=none, train=none, known=none, popularity=none, items=none,
  columns={}, metrics=none, by=none, where=none, queries=none, min_grade=none, first_rank=1, renumber=false,
  ties=none, candidates=none, side=none, max_bad=0, allow_unmatched=false, per_query=false, parts=false, step=none,
  since=none, until=none, last=none, every=none, timezone=none, sample=none, seed=0, as_of='now',
  hide=none, repeats=10, ci=false, seed_column=none, compares=false, baseline=none, watch=none, stores=false, continues=false,
  final=none, top=20,
  closed_graph=false, items_match=false, named_sources=false
) %}
  {% if probe_sql.spelling('name') != probe_sql.dialect() %}
    {{ probe_sql.refuse('probe_sql has no spellings for ' ~ probe_sql.dialect() ~ '. If it speaks a dialect that it has, set the variable probe_sql_dialect.') }}
  {% elif [rankings, ranks, scores] | reject('none') | list | length != 1 %}
    {{ probe_sql.refuse('Give either --rankings (lists of items), --ranks (the rank of each true answer) or --scores (a score for each candidate).') }}
  {% endif %}
  {% do probe_sql.check_choice('--queries', queries, [none, 'judged', 'served', 'common', 'relevant']) %}
  {% do probe_sql.check_choice('--ties', ties, [none, 'optimistic', 'pessimistic'] + ['average'] * (scores is not none)) %}
  {% do probe_sql.check_choice('--side', side, [none, 'head', 'tail']) %}
  {% do probe_sql.check_choice('--first-rank', first_rank, [0, 1]) %}
  {% do probe_sql.check_range('--top', top, 1, 1000000) %}
  {% do probe_sql.check_range('--max-bad', max_bad, 0, 1) %}
  {% if min_grade is not none %}{% do probe_sql.check_range('--min-grade', min_grade, 0, probe_sql.largest()) %}{% endif %}
  {% if candidates is not none %}{% do probe_sql.check_range('--candidates', candidates, 1, probe_sql.largest()) %}{% endif %}

  {% set columns = dict(columns, seed=seed_column) if seed_column else columns %}
  {% set job = {
    'shape': 'ranks' if rankings is none else 'rankings', 'from_scores': scores is not none,
    'min_grade': min_grade, 'first_rank': first_rank | int, 'ties': ties,
    'candidates': candidates, 'side': side, 'max_bad': max_bad, 'per_query': true if per_query else false, 'parts': parts, 'step': step,
    'allow_unmatched': allow_unmatched, 'items_match': items_match,
    'closed_graph': closed_graph and not allow_unmatched,
    'popularity': none if popularity is none else probe_sql.bind('popularity', popularity, columns, ['item', 'popularity']),
    'triples': probe_sql.bind_each('train', train, columns, ['head', 'relation', 'tail'])
      + probe_sql.bind_each('known', known, columns, ['head', 'relation', 'tail']),
    'catalogue': none if items is none else probe_sql.bind('items', items, columns, ['item'], ['age', 'published', 'parent', 'category', 'embedding']),
    'as_of': probe_sql.time_bound(as_of, timezone).instant.timestamp(),
    'as_of_is_now': as_of == 'now', 'ci': ci, 'by_seed': seed_column is not none,
    'compares': true if compares else false, 'baseline': none if baseline is none else baseline | string,
    'final': final, 'top': top | int,
    'watch': watch, 'stores': stores, 'continues': continues,
    'hide': probe_sql.listed(hide), 'repeats': repeats,
    'has_train': train is not none,
  } %}
  {% do probe_sql.plan_filters(job, where, since, until, last, every, timezone, sample, seed) %}
  {% if job.shape == 'rankings' %}
    {% do probe_sql.forbid('--rankings', {'train': train, 'known': known, 'side': side, 'hide': hide}) %}
    {% do probe_sql.bind_lists(job, rankings, relevance, clicks, columns, queries, renumber) %}
  {% else %}
    {% do probe_sql.forbid('--scores' if job.from_scores else '--ranks', {'relevance': relevance, 'clicks': clicks, 'queries': queries,
      'min-grade': min_grade, 'renumber': renumber or none, 'candidates' if job.from_scores else 'ties': candidates if job.from_scores else ties}) %}
    {% do probe_sql.bind_ranks(job, scores if job.from_scores else ranks, columns, metrics) %}
  {% endif %}
  {% do probe_sql.plan_metrics(job, metrics) %}
  {% do probe_sql.plan_slices(job, by) %}
  {% do probe_sql.plan_statistics(job) %}
  {% do probe_sql.plan_lookups(job, job.slices | selectattr('is_bucket') | list) %}
  {% do probe_sql.plan_lists(job) if job.shape == 'rankings' else probe_sql.plan_ranks(job) %}
  {% do probe_sql.plan_keys(job, named_sources) %}
  {% if stores %}{% do probe_sql.check_storable(job) %}{% endif %}
  {{ return(job) }}
{% endmacro %}

{% macro forbid(shape, options) %}
  {% for name, value in options.items() if value is not none %}
    {{ probe_sql.refuse('--' ~ name ~ ' does not apply to ' ~ shape ~ '.' ~ (' For counts of items, use --popularity.' if name == 'train' else '')) }}
  {% endfor %}
{% endmacro %}

{% macro require(tables, roles, why='') %}
  {% for table in tables %}
    {% for role in roles if role not in table.columns %}
      {{ probe_sql.refuse(table.label ~ ': no ' ~ role ~ ' column' ~ why ~ '. Name it with -c ' ~ role ~ '=COLUMN.') }}
    {% endfor %}
  {% endfor %}
{% endmacro %}
