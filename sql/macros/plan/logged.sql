{#
  --logged makes two jobs. The log's is an ordinary one, with the filters and slices: it says which requests count, and what was
  clicked where. The runs' says where each would have put those items. It has the log's job as its option `logged`.
#}

{# The options of each. `shared` are the keys of `columns` that both get, and that need fit only one. #}
{% macro split_logged(given, select) %}
  {% for name in ['relevance', 'ranks', 'scores', 'popularity', 'items', 'train', 'graph'] if given.get(name) is not none %}
    {{ probe_sql.refuse(probe_sql.flag_of(name) ~ ' does not apply with --logged, which scores --rankings by the clicks of a log.') }}
  {% endfor %}
  {% if given.get('queries') in ('judged', 'common', 'relevant') %}
    {{ probe_sql.refuse('--queries ' ~ given.queries ~ ' would keep the requests that had a click in the logged order, and so favour it. With --logged, leave it out.') }}
  {% endif %}
  {% if given.get('rankings') is none %}{{ probe_sql.refuse('--logged scores other orders by this log. Give those as --rankings.') }}{% endif %}
  {% set of_log = ['clicks', 'requests', 'within', 'preset', 'where', 'drop_items', 'since', 'until', 'last', 'sample', 'queries', 'page_size', 'first_page', 'by', 'every'] %}
  {% set of_runs = ['rankings', 'propensities', 'max_weight', 'ties', 'renumber', 'seed_column', 'baseline', 'step', 'parts'] %}
  {% set log, runs = {}, {} %}
  {% for name, value in given.items() %}
    {% do log.update({name: value}) if name not in of_runs %}
    {% do runs.update({name: value}) if name not in of_log %}
  {% endfor %}
  {% set keys = probe_sql.split_logged_columns(given.get('columns') or {}) %}
  {% set has_units = (select == 'comparison' or given.get('ci')) and not given.get('per_query') and not given.get('seed_column') %}
  {% do log.update(rankings=given.logged, logged=true, columns=keys.log, metrics=[probe_sql.mrr()], ci=true if has_units else false) %}
  {{ return({'log': log, 'runs': dict(runs, columns=keys.runs), 'shared': keys.shared}) }}
{% endmacro %}

{% macro split_logged_columns(columns) %}
  {% set log, runs, shared = {}, {}, [] %}
  {% for key, sql in columns.items() %}
    {% set source, _, role = probe_sql.bare_key(key).rpartition('.') %}
    {% if source == 'logged' %}
      {% do log.update({'rankings.' ~ key.partition('.')[2]: sql}) %}
    {% elif source in ('rankings', 'propensities') or not source and role in ('run', 'seed', 'score', 'position', 'propensity') %}
      {% do runs.update({key: sql}) %}
    {% else %}
      {% do log.update({key: sql}) %}
      {% if not source and role in ('query', 'item', 'rank', 'text') %}
        {% do runs.update({key: sql}) %}
        {% do shared.append(role) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {# Whoever served a list, its clicks are evidence. And a run has nothing to say of a request but its order. #}
  {{ return({
    'log': dict(log, **{'rankings.run': '', 'rankings.score': ''}),
    'runs': dict({'rankings.unit': '', 'rankings.page': '', 'rankings.grade': ''}, **runs), 'shared': shared,
  }) }}
{% endmacro %}

{# The log's job knows its table as the rankings. #}
{% macro as_advice_on_log(text) %}{{ return(modules.re.sub('(-c "?|--fields )rankings([.=])', '\\1logged\\2', text)) }}{% endmacro %}

{# An item that a filter took from the log would take its click from every run, and most from those that move it up. #}
{% macro check_condition_on_log(sql, table, requests) %}
  {% for name in probe_sql.names_lacked(sql, table) if not requests %}
    {{ probe_sql.refuse('--where reads the log, and ' ~ table.label ~ ' has no column ' ~ name ~ '. ' ~ probe_sql.suggestion(name, table.seen)) }}
  {% endfor %}
  {% if probe_sql.is_about_items(sql, table) %}
    {{ probe_sql.refuse('--where: ' ~ sql ~ ' would take items from the log, and so favour its order. For the top of the runs, give a cutoff such as mrr@3; for ads, --drop-items.') }}
  {% endif %}
{% endmacro %}

{% macro log_of(job) %}{{ return(job.options.logged if job.options.logged is mapping else none) }}{% endmacro %}

{# A run ranks texts unless it has the log's own column of ids. Its ids of another name may well number topics. #}
{% macro with_text_as_query(job, table) %}
  {% set log = probe_sql.log_of(job) %}
  {% set has_texts = 'text' in table.columns and probe_sql.any_has(probe_sql.givers(log, 'text'), 'text') %}
  {% set is_named = job.options.columns.get('rankings.text') or has_texts and not job.options.columns.get('rankings.query') %}
  {% if 'text' in table.columns and ('query' not in table.columns or is_named and not probe_sql.has_ids_of_log(log, table)) %}
    {% do table.columns.update(query=dict(table.columns.text, is_text=true, joined=true, is_respelt=job.checks)) %}
  {% endif %}
{% endmacro %}

{% macro has_ids_of_log(log, table) %}
  {% set ours, theirs = table.columns.query, log.sources[0].columns.query %}
  {{ return(table.seen and ('parts' in ours or probe_sql.folded(ours.get('name', '')) == probe_sql.folded(theirs.get('name', '-')))) }}
{% endmacro %}

{% macro ranks_texts(log, table) %}
  {% set text = probe_sql.givers(log, 'text')[0].columns.get('text', {}) %}
  {% set names = probe_sql.usual_names('rankings', 'text') | sum(start=[probe_sql.folded(text.get('name', '-'))]) %}
  {% set is_named_so = probe_sql.folded(table.columns.query.get('name', '')) in names and table.columns.query.name != log.sources[0].columns.query.get('name') %}
  {{ return(table.columns.query.get('is_text') or is_named_so and not probe_sql.has_ids_of_log(log, table)) }}
{% endmacro %}

{# To the runs' job, the log's clicks are judgments that every run must answer. #}
{% macro clicks_as_truth(log, sources) %}
  {% set by_text = [] %}
  {% for table in sources %}{% do by_text.append(loop.index) if probe_sql.ranks_texts(log, table) %}{% endfor %}
  {% do probe_sql.require(probe_sql.givers(log, 'text'), ['text'], ' to match the texts of ' ~ sources[by_text[0] - 1].label) if by_text %}
  {{ return(dict(log.sources[0], option='relevance', slices=none, assumed=[], has_empty_lists=false, by_text=by_text, columns={
    'query': {'type': 'integer' if 'query' in log.key.integer and not by_text else 'text'},
    'item': {'type': 'integer' if 'item' in log.key.integer else 'text'}, 'grade': {'type': 'number'},
  })) }}
{% endmacro %}

{#
  The runs' job, with the log's requests as its queries:
    log, runs      the two jobs as they were planned
    by_text        the numbers of the sources that rank texts
    mixed          `source_no`, if others rank requests
    propensities   their table, or none where they are estimated
#}
{% macro with_log(job) %}
  {% set planned = probe_sql.log_of(job) %}
  {% do probe_sql.require(planned.sources, ['rank'], ' to say where each item was shown') %}
  {% set propensities = probe_sql.bind(job, 'propensities', ['position', 'propensity']) %}
  {% do probe_sql.require(propensities, ['position', 'propensity']) %}
  {# Unless it is needed, the text is not read. #}
  {% set log = planned if job.truth.by_text or not propensities else probe_sql.plan(planned.select, dict(planned.planned_from, logged=none)) %}
  {% set key, own = log.key, job.key %}
  {{ return(dict(job,
    log=log, runs=job, by_text=job.truth.by_text,
    mixed=probe_sql.those({'source_no': 0 < job.truth.by_text | length < job.sources | length}), propensities=propensities | first | default(none),
    truth=none, slices=planned.slices, filters=planned.filters,
    statistics=dict(job.statistics, reads_unit=planned.statistics.reads_unit),
    lists=dict(job.lists, queries='served', every_run_answers=false, attributes=job.lists.attributes + ['logged_position', 'ratio']),
    key=dict(own, slices=key.slices, period=key.period, amounts=key.amounts, logged_amounts=[], properties=key.properties | reject('in', key.searched) | list,
      group=own.run + key.group, result=own.result_run + key.group, text=own.text | reject('eq', 'query_id') | list + key.text))) }}
{% endmacro %}

{# A metric under --logged. `first_chance` reads these sums over the clicks above. #}
{% macro reweighted(job, metric) %}
  {% if not metric.get('reweighted') %}
    {{ probe_sql.refuse(metric.name ~ ' has no unbiased estimate from a log. With --logged there are gain, hit_rate and mrr.') }}
  {% endif %}
  {% set relevant = probe_sql.is_relevant('t.grade', job.options.min_grade) %}
  {% set above = {
    'log_of_misses': 'CASE WHEN ' ~ relevant ~ ' THEN CASE WHEN t.ratio = 1 THEN -1000 ELSE ' ~ probe_sql.ln('ABS(1 - t.ratio)') ~ ' END ELSE 0 END',
    'sign_changes': probe_sql.flag(relevant ~ ' AND t.ratio > 1'),
  } %}
  {{ return(dict(metric, numerator=metric.reweighted, needs=metric.needs or [], above=above if 'log_of_misses' in metric.reweighted else {}, unbounded=true)) }}
{% endmacro %}

{# w · Π(1 − w) over the clicks above: its mean is the chance of being the first. SQL has no product, and a factor may be 0 or negative. #}
{% macro first_chance() -%}
  CASE WHEN h.log_of_misses > -500 THEN h.ratio * EXP(h.log_of_misses) * (1 - 2 * {{ probe_sql.remainder('h.sign_changes', 2) }}) END
{%- endmacro %}
