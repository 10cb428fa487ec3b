{# The first steps: each source, with its roles under their own names. A written_ column is only for the checks. #}

{% macro ranking_rows(job) %}
  {% set selects, whole = [], probe_sql.all_typed(job.sources, ['rank'], ['integer']) %}
  {% for table in job.sources %}
    {% set columns = table.columns %}
    {% set query = probe_sql.as_id(columns.query, 'query' in job.key.integer) %}
    {% set rank = 'NULL' if 'rank' not in columns else probe_sql.as_given(columns.rank) if whole else probe_sql.as_number(columns.rank) %}
    {# A rank that may not be whole stays a double until it has been checked. #}
    {% set position = probe_sql.bigint(rank) if whole or not job.checks else rank if 'rank' in columns else probe_sql.double(rank) %}
    {% set read = dict(probe_sql.property_columns(job, table, loop.index),
      query_id=query,
      item_id=probe_sql.as_id(columns.item, 'item' in job.key.integer),
      position=position ~ (' + 1' if job.options.first_rank == 0) if job.lists.has_ranks,
      score=(probe_sql.as_number(columns.score) if 'score' in columns else '-' ~ probe_sql.as_number(columns.rank)) if job.lists.sorted,
      grade=probe_sql.as_grade(columns.grade) if not job.truth,
      clicked=probe_sql.as_click(columns.grade) if probe_sql.has_click_column(job),
      unread=probe_sql.as_unread(job, job.sources, table)) %}
    {% for role in job.lists.orders + ([] if job.truth else ['grade']) %}
      {% do read.update({'written_' ~ role: probe_sql.as_written(job, job.sources, table, role)}) %}
    {% endfor %}
    {% do read.update(probe_sql.margin_flags(job, table), **probe_sql.page_columns(job, table)) %}
    {% do selects.append({'columns': dict(read, **probe_sql.removal_flags(job, loop.index)), 'conditions': probe_sql.row_filters(job, loop.index, query)}) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, 'ranking_rows', 'The rankings: a row for each item of each list.', job.sources, selects) %}
{% endmacro %}

{# A check stands between a grade and its table. A filter on the bare column still reaches the engine's statistics and indexes. #}
{% macro has_click_column(job) %}
  {{ return(job.checks and not job.truth and not job.needs.unclicked and probe_sql.all_typed(job.sources, ['grade'], ['boolean', 'integer', 'number'])) }}
{% endmacro %}

{% macro truth_rows(job) %}
  {% set table, columns = job.truth, job.truth.columns %}
  {% set query = probe_sql.as_id(columns.query, 'query' in job.key.integer) if 'query' in columns %}
  {% set of_event = dict(probe_sql.credit_columns(job, table, job.credits.columns), written_time=probe_sql.as_written(job, [table], table, 'time')) if job.credits else {} %}
  {% do probe_sql.reading_step(job, 'truth_rows', 'The ' ~ ('clicks.' if table.option == 'clicks' else 'judgments.'), [table], [{
    'columns': dict({
      'query_id': query,
      'item_id': probe_sql.as_id(probe_sql.without_padding(table), 'item' in job.key.integer),
      'grade': probe_sql.as_grade(columns.grade) if 'grade' in columns,
      'written_grade': probe_sql.as_written(job, [table], table, 'grade') if 'grade' in columns,
      'run': probe_sql.as_name(columns.run) if 'run' in job.key.truth,
      'source_no': probe_sql.source_named(job, columns.run) if 'source_no' in job.key.truth,
      'unread': probe_sql.as_unread(job, [table], table),
    }, **dict(of_event, **probe_sql.judged_columns(job))),
    'conditions': probe_sql.truth_filters(job, query)
      + ([probe_sql.source_named(job, columns.run) ~ ' = 1'] if 'run' in columns and table.seen and not job.key.run else []),
  }]) %}
{% endmacro %}

{# Nearest-neighbour libraries pad their arrays with -1. A text file's numbers are read as text. #}
{% macro may_be_padded(table) %}
  {{ return('element' in table and (table.columns.item.type in ('integer', 'number') or table.columns.item.type == 'text' and table.read_once)) }}
{% endmacro %}

{# Were the padding relevant, a list's own would hit it. #}
{% macro without_padding(table) %}
  {% set item = table.columns.item %}
  {{ return(dict(item, sql='NULLIF(' ~ item.sql ~ (", '-1')" if item.type == 'text' else ', -1)')) if probe_sql.may_be_padded(table) else item) }}
{% endmacro %}

{% macro source_named(job, column) -%}
  CASE {{ probe_sql.as_id(column) }}
  {%- for table in job.sources %}
    {%- set number = probe_sql.bigint(loop.index) %}
    {%- for name in probe_sql.names_of_source(table.name) %} WHEN {{ probe_sql.constant(name) }} THEN {{ number }}{% endfor %}
  {%- endfor %} END
{%- endmacro %}

{% macro rank_rows(job) %}
  {% set selects, ranks, of_scores = [], job.ranks, job.shape == 'scores' %}
  {% for table in job.sources %}
    {% set columns = table.columns %}
    {% set id = probe_sql.prediction_id(job, columns) if ranks.identified %}
    {% set read = dict(probe_sql.property_columns(job, table, loop.index), query_id=id if job.options.per_query or job.key.unit) %}
    {% do read.update(probe_sql.triple_columns(job, columns)) if ranks.reads_triples %}
    {% do read.update(
      side=probe_sql.as_side(job, columns) if ranks.reads_side,
      written_side=probe_sql.as_id(columns.side) if ranks.reads_side and job.checks and not job.options.side,
      item_id=probe_sql.as_id(columns.item, 'item' in job.key.integer) if ranks.reads_item,
      candidate=probe_sql.as_id(columns.candidate, 'item' in job.key.integer) if of_scores,
      score=probe_sql.as_number(columns.score) if of_scores,
      written_score=probe_sql.as_written(job, job.sources, table, 'score') if of_scores,
      position=probe_sql.as_number(columns.rank) ~ (' + 1' if job.options.first_rank == 0) if not of_scores,
      written_rank=probe_sql.as_written(job, job.sources, table, 'rank') if not of_scores) %}
    {% do read.update(probe_sql.margin_flags(job, table)) %}
    {% do selects.append({'columns': dict(read, **probe_sql.removal_flags(job, loop.index)), 'conditions': probe_sql.row_filters(job, loop.index, id)}) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, probe_sql.rank_source(job), 'A row for each ' ~ ('candidate.' if of_scores else 'prediction.'),
    job.sources, selects, probe_sql.rank_scan(job)) %}
{% endmacro %}

{# A true answer is no rival, whichever predictions a filter keeps. A whole graph has them all, and saves this scan. #}
{% macro may_hide_facts(job) %}
  {% set is_filtered = job.conditions.sources | selectattr('requests') | list or job.filters.since or job.filters.until or job.filters.sample is not none %}
  {% set reads_facts = job.shape == 'scores' or job.shape == 'ranks' and job.lookups.candidates_from == 'graph' %}
  {{ return(true if reads_facts and is_filtered and not job.lookups.is_closed else false) }}
{% endmacro %}

{% macro unfiltered_rows(job) %}
  {% set selects = [] %}
  {% for table in job.sources %}
    {% set read = dict(probe_sql.run_columns(job, table, loop.index), **probe_sql.triple_columns(job, table.columns)) %}
    {% if job.shape == 'scores' %}
      {% do read.update(side=probe_sql.as_side(job, table.columns), candidate=probe_sql.as_id(table.columns.candidate, 'item' in job.key.integer)) %}
    {% endif %}
    {% do selects.append({'columns': read}) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, 'unfiltered_rows', 'Every row again, for the true answers among them.', job.sources, selects, 'AS') %}
{% endmacro %}

{% macro rank_source(job) %}{{ 'score_rows' if job.shape == 'scores' else 'rank_rows' }}{% endmacro %}

{% macro triple_columns(job, columns) %}
  {{ return({
    'head': probe_sql.as_id(columns.head, 'item' in job.key.integer),
    'relation': probe_sql.as_id(columns.relation, 'relation' in job.key.integer),
    'tail': probe_sql.as_id(columns.tail, 'item' in job.key.integer),
  }) }}
{% endmacro %}

{# The query column, else the triple and its side. #}
{% macro prediction_id(job, columns) -%}
  {% if 'query' in columns %}{{ probe_sql.as_id(columns.query, 'query' in job.key.integer) }}
  {%- else %}{{ probe_sql.as_key([columns.head, columns.relation, columns.tail]) }}
    {%- if 'side' in columns or job.options.side %} || ' | ' || {{ probe_sql.as_side(job, columns) }}{% endif %}
  {%- endif %}
{%- endmacro %}

{% macro triple_rows(job) %}
  {% set selects = [] %}
  {% for table in job.lookups.triples %}
    {% do selects.append({'columns': dict(probe_sql.triple_columns(job, table.columns),
      in_training='1' if table.option == 'train' else '0',
      file_no=loop.index | string if job.checks)}) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, 'triple_rows', "The graph's triples.", job.lookups.triples, selects, 'AS') %}
{% endmacro %}

{% macro popularity_rows(job) %}
  {% set table, columns = job.lookups.popularity, job.lookups.popularity.columns %}
  {% do probe_sql.reading_step(job, 'popularity_rows', 'The counts of items, or their interactions.', [table], [{'columns': {
    'item_id': probe_sql.as_id(columns.item, 'item' in job.key.integer),
    'popularity': probe_sql.as_number(columns.popularity) if 'popularity' in columns,
    'written_popularity': probe_sql.as_written(job, [table], table, 'popularity') if 'popularity' in columns,
  } }], 'AS') %}
{% endmacro %}

{% macro item_rows(job) %}
  {% set table, columns, attributes = job.lookups.catalogue, job.lookups.catalogue.columns, job.lookups.attributes %}
  {% set age_from = attributes | select('in', ['age', 'published']) | first | default(none) %}
  {% set age %}
    {%- if age_from == 'age' %}{{ probe_sql.as_number(columns.age) }}
    {%- elif age_from -%}
      {%- set now = probe_sql.time_bound(job.options.as_of, job.filters.zone).instant.timestamp() -%}
      ({{ probe_sql.number(now) }} - {{ probe_sql.as_seconds(columns.published) }}) / 86400
    {%- endif -%}
  {% endset %}
  {% do probe_sql.reading_step(job, 'item_rows', 'The catalogue.', [table], [{'columns': {
    'item_id': probe_sql.as_id(columns.item, 'item' in job.key.integer),
    'age': age,
    'written_age': probe_sql.as_written(job, [table], table, age_from) if age_from,
    'parent': probe_sql.as_id(columns.parent, 'item' in job.key.integer) if 'parent' in attributes,
    'category': probe_sql.as_id(columns.category, columns.category.type == 'integer') if 'category' in attributes,
    'embedding': probe_sql.spell('vector', probe_sql.as_given(columns.embedding)) if 'embedding' in attributes,
  } }]) %}
{% endmacro %}
