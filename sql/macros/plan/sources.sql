{# Binds each source, saying which roles it is assumed to have where it cannot be seen, and which it must have. #}
{% macro plan_sources(job) %}
  {% do probe_sql.check_columns(job.options.columns, job.options) %}
  {% set triple = ['head', 'relation', 'tail'] %}
  {% set train = probe_sql.bind(job, 'train', triple) %}
  {% set given = {
    'popularity': probe_sql.bind(job, 'popularity', ['item', 'popularity']) | first | default(none),
    'catalogue': probe_sql.bind(job, 'items', ['item']) | first | default(none),
    'train': train | first | default(none),
    'triples': train + probe_sql.bind(job, 'known', triple),
  } %}
  {% set truth, requests = probe_sql.bind_truth(job), probe_sql.bind_requests(job) %}
  {% set sources = probe_sql.bind_rankings(job, truth or probe_sql.log_of(job), requests) if job.shape == 'rankings' else probe_sql.bind_ranks(job, given) %}
  {% set truth = probe_sql.clicks_as_truth(probe_sql.log_of(job), sources) if probe_sql.log_of(job) else truth %}
  {% do probe_sql.require([given.popularity, given.catalogue] | reject('none'), ['item']) %}
  {% do probe_sql.require(given.triples, triple) %}
  {% if not sources %}{{ probe_sql.refuse('--' ~ job.shape ~ ' has no source.') }}{% endif %}
  {% for name, namesakes in sources | groupby('name', case_sensitive=true) if namesakes | length > 1 %}
    {{ probe_sql.refuse('Two runs are named ' ~ name ~ '. Name them, as in --' ~ job.shape ~ ' NAME=SOURCE.') }}
  {% endfor %}
  {{ return({'sources': sources, 'truth': truth, 'requests': requests, 'given': given}) }}
{% endmacro %}

{% macro is_array_mapped(job, option) %}
  {{ return('[]' in probe_sql.mapped(job, option, 'item') | string or probe_sql.stated_kind(job.types, option, 'item') == 'array') }}
{% endmacro %}

{# None where the rankings hold their own clicks. #}
{% macro bind_truth(job) %}
  {% if job.options.relevance is not none and job.options.clicks is not none %}
    {{ probe_sql.refuse('Give either --relevance (every judged query counts) or --clicks (every served list counts).') }}
  {% endif %}
  {% set option = 'clicks' if job.options.relevance is none else 'relevance' %}
  {% set keys = ['unit', 'item', 'time'] if job.filters.within else ['query', 'item'] %}
  {% set tables = probe_sql.bind(job, option, keys + ([] if probe_sql.is_array_mapped(job, option) else ['grade'])) %}
  {% for table in tables if job.filters.within and not table.seen and not job.options.columns.get('clicks.query') %}
    {% do table.columns.pop('query', none) %}
  {% endfor %}
  {% if job.filters.within %}
    {% do probe_sql.require(tables, ['item']) %}
  {% else %}
    {% do probe_sql.require(tables, keys, advice=probe_sql.within_advice() if option == 'clicks' and probe_sql.lacking(tables, 'query') else '') %}
  {% endif %}
  {{ return(tables | first | default(none)) }}
{% endmacro %}

{% macro bind_requests(job) %}
  {% set tables = probe_sql.bind(job, 'requests', ['query'] + probe_sql.those({'time': job.filters.reads_time, 'unit': job.filters.within})) %}
  {% do probe_sql.require(tables, ['query']) %}
  {# Of two tables that cannot be seen, a role goes to the one that it is mapped for by name. #}
  {% for table in tables if not table.seen %}
    {% for role in ['run', 'unit', 'weight', 'list'] if job.options.columns.get('rankings.' ~ role) and 'requests.' ~ role not in job.options.columns %}
      {% do table.columns.pop(role, none) %}
    {% endfor %}
  {% endfor %}
  {{ return(tables | first | default(none)) }}
{% endmacro %}

{% macro bind_rankings(job, truth, requests) %}
  {% set needs_clicks = not truth and probe_sql.reads_truth(job) %}
  {% set sources = probe_sql.bind(job, 'rankings', ['query', 'item'] + probe_sql.those({
    'rank': not probe_sql.is_array_mapped(job, 'rankings') and not probe_sql.mapped(job, 'rankings', 'score'),
    'grade': needs_clicks,
    'page': job.options.page_size and not (requests and 'page' in requests.columns),
    'time': job.filters.reads_time and not requests,
    'unit': job.filters.within and not requests,
  })) %}
  {% for table in sources if probe_sql.log_of(job) %}{% do probe_sql.with_text_as_query(job, table) %}{% endfor %}
  {% for table in sources if requests and not table.seen %}
    {% for role in requests.columns if role != 'query' and 'rankings.' ~ role not in job.options.columns %}{% do table.columns.pop(role, none) %}{% endfor %}
  {% endfor %}
  {# A key that is made only to tell lists apart meets no other table's spelling of it. #}
  {% for table in probe_sql.having(sources, 'query') if job.filters.within and 'query' not in truth.columns and not (requests or sources[1:]) %}
    {% for part in table.columns.query.get('parts', []) %}{% do part.update(is_respelt=false) %}{% endfor %}
  {% endfor %}
  {% for table in probe_sql.lacking(sources, 'grade') if not (truth or needs_clicks) %}
    {% do table.columns.update(grade={'type': 'integer', 'sql': probe_sql.bigint(0)}) %}
  {% endfor %}
  {% for table in probe_sql.lacking(sources, 'item') if not truth and probe_sql.needs_no_item(job, table) %}
    {% do table.columns.update(item=probe_sql.row_as_item(table.columns)) %}
    {% do job.options.update(ties=job.options.ties or 'pessimistic') %}
  {% endfor %}
  {% for table in sources if 'query' not in table.columns or 'item' not in table.columns %}
    {% do probe_sql.require([table], ['query', 'item'] + probe_sql.those({'rank': 'score' not in table.columns, 'grade': not truth})) %}
  {% endfor %}
  {% do probe_sql.require(probe_sql.lacking(sources, 'score'), ['rank'], ', and no score (-c score=)') %}
  {% for table in probe_sql.having(probe_sql.having(sources, 'score'), 'rank') %}
    {{ probe_sql.refuse(table.label ~ ': map either rank or score with -c, not both.') }}
  {% endfor %}
  {% if not truth %}
    {% do probe_sql.require(sources, ['grade'], ' to say what was clicked, and neither --relevance nor --clicks') %}
  {% endif %}
  {{ return(sources) }}
{% endmacro %}

{# Whether a list is empty can be told without knowing what was clicked. #}
{% macro reads_truth(job) %}
  {% set metrics = probe_sql.listed(job.options.metrics) | select('mapping') | list %}
  {% for metric in metrics if not probe_sql.is_of_lists_alone(metric) %}{{ return(true) }}{% endfor %}
  {{ return(not metrics or job.options.queries == 'relevant') }}
{% endmacro %}

{# Rows that carry their own grade need no id, unless one is looked up or counted, or a column seems to be it. #}
{% macro needs_no_item(job, table) %}
  {% set columns, options = table.columns, job.options %}
  {% set counts_items = probe_sql.listed(options.metrics) | select('mapping') | selectattr('over', 'eq', 'catalogue') | list %}
  {% set is_asked = probe_sql.mapped(job, 'rankings', 'item') is not none or not probe_sql.likely_columns(table, 'item') %}
  {{ return(is_asked and 'query' in columns and 'grade' in columns and ('rank' in columns or 'score' in columns)
    and not (counts_items or options.popularity or options['items'])) }}
{% endmacro %}

{# Every scan numbers the rows alike, but for those that are level in order and grade. A row with neither is an empty list. #}
{% macro row_as_item(columns) %}
  {% set order, grade = probe_sql.as_number(columns.get('rank') or columns.score), probe_sql.as_grade(columns.grade) %}
  {% set number -%}
    ROW_NUMBER() OVER (PARTITION BY {% for role in ['run', 'seed'] if role in columns %}{{ probe_sql.as_id(columns[role]) }}, {% endfor %}{{ probe_sql.as_id(columns.query) }}
      ORDER BY {% if 'page' in columns %}{{ probe_sql.as_number(columns.page) }}, {% endif %}{{ order }}, {{ grade }})
  {%- endset %}
  {{ return({'type': 'integer', 'sql': 'CASE WHEN ' ~ order ~ ' IS NOT NULL OR ' ~ grade ~ ' > 0 THEN ' ~ probe_sql.bigint(number) ~ ' END'}) }}
{% endmacro %}

{% macro bind_ranks(job, given) %}
  {% set triple = ['head', 'relation', 'tail'] %}
  {% set metrics = probe_sql.listed(job.options.metrics) | select('mapping') | list %}
  {% set counts_candidates = metrics | selectattr('scale', 'defined') | selectattr('scale') | list
    or 'candidates' in metrics | map(attribute='needs', default=[]) | select | sum(start=[]) %}
  {% set on_graph = job.shape == 'scores' or given.triples or job.select == 'consistency' %}
  {% set required = triple + ['candidate', 'score'] if job.shape == 'scores' else ['rank'] %}
  {% set sources = probe_sql.bind(job, job.shape, required + (triple if on_graph else []) + probe_sql.those({
    'side': on_graph and not job.options.side,
    'item': given.popularity and not on_graph,
    'candidates': counts_candidates and job.shape == 'ranks' and not (job.options.candidates or given.values() | select | list),
    'time': job.filters.reads_time,
  })) %}
  {% do probe_sql.require(sources, required) %}
  {{ return(sources) }}
{% endmacro %}
