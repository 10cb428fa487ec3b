{% macro part_sums(job) -%}
  {%- set weight = 'q.counted * q.weight' if 'weight' in job.key.amounts else 'q.counted' -%}
  SUM(q.counted) AS n
  {%- if 'weight' in job.key.amounts %},
    SUM({{ weight }}) AS weight
  {%- endif %}
  {%- for name in probe_sql.part_names(job.aggregates) %},
    {{ probe_sql.total(weight ~ ' * ' ~ probe_sql.double('q.' ~ name)) }} AS {{ name }}
  {%- endfor %}
  {%- for metric in job.aggregates if metric.leaves_out %},
    SUM(CASE WHEN q.denominator_{{ metric.no }} {{ metric.leaves_out }} THEN q.counted ELSE 0 END) AS n_{{ metric.no }}
  {%- endfor %}
{%- endmacro %}

{# The names of those sums. #}
{% macro sum_names(job) %}
  {% set names = ['n'] + probe_sql.those({'weight': 'weight' in job.key.amounts}) + probe_sql.part_names(job.aggregates) %}
  {% for metric in job.aggregates if metric.leaves_out %}{% do names.append('n_' ~ metric.no) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

{% macro sum_again(name) -%}
  {{ probe_sql.total('q.' ~ name) if name.startswith(('numerator', 'denominator')) else 'SUM(q.' ~ name ~ ')' }}
{%- endmacro %}

{# Whether `totals` adds up the sums of `unit_totals`, and not the queries. #}
{% macro sums_twice(job) %}{{ return(true if probe_sql.unit_columns(job) or job.summary.total else false) }}{% endmacro %}

{# By name: the aggregate over queries, what it is of, and the aggregate over its results. #}
{% macro gathered(job) %}
  {% set found = {} %}
  {% for name, (aggregate, sql) in (probe_sql.total_evidence(job) + probe_sql.summary_evidence(job) if job.checks else []) %}
    {% do found.update({name: (aggregate, sql, 'SUM' if aggregate == 'COUNT' else aggregate)}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}

{% macro gathered_evidence(job, of_units=false) %}
  {% set columns %}
    {% for name, (aggregate, sql, again) in probe_sql.gathered(job).items() %}
    {% if of_units %}{{ again }}(q.{{ name }}){% else %}{{ aggregate }}({{ sql }}){% endif %} AS {{ name }},
    {% endfor %}
  {% endset %}
  {{ return(probe_sql.evidence(columns)) }}
{% endmacro %}

{% macro unit_totals(job) %}
  {% set unit = probe_sql.those({'unit': probe_sql.unit_columns(job)}) %}
  {% call probe_sql.step(job, 'unit_totals', 'The sums of each ' ~ ('unit that was sampled.' if unit else 'slice.')) %}
  SELECT {{ probe_sql.carry('q', job.key.group + unit) }}{{ probe_sql.part_sums(job) }}
    {%- if probe_sql.marks_queries(job) %},
    MAX(CASE WHEN q.counted > 0 THEN q.query_id END) AS last_query
    {%- endif %}{{ probe_sql.gathered_evidence(job) }}
  FROM queries AS q
  GROUP BY {{ probe_sql.columns_of('q', job.key.group + unit) }}
  {% endcall %}
  {% set others = {'last_query': 'MAX'} if probe_sql.marks_queries(job) else {} %}
  {% for name, (aggregate, sql, again) in probe_sql.gathered(job).items() if name != 'bad_lists' %}{% do others.update({name: again}) %}{% endfor %}
  {% set spans_slices = unit and (job.statistics.reads_unit or job.key.buckets or job.shape != 'rankings') %}
  {% do probe_sql.with_total(job, 'unit_totals', unit, probe_sql.sum_names(job) + ['bad_lists'], others, merges=spans_slices) %}
  {% do probe_sql.pair_units(job, 'unit_totals', probe_sql.unit_columns(job)) if unit and job.select == 'comparison' %}
{% endmacro %}

{% macro totals(job) %}
  {% set group, of_units = job.summary.total + job.key.group, probe_sql.sums_twice(job) %}
  {% set keys = group | reject('eq', 'source_no') | list %}
  {% set moments = {} %}
  {% for unit in probe_sql.unit_columns(job) %}{% do moments.update(probe_sql.moment_sums(job, unit)) %}{% endfor %}
  {% call probe_sql.step(job, 'totals', 'The sums of each run and slice' ~ (", and of the products of its units' parts." if moments else '.'),
    keys + probe_sql.sum_names(job) + moments | list) %}
  SELECT {% if 'source_no' in job.key.result %}{{ probe_sql.source_no(job, 'q') }} AS source_no, {% endif %}{{ probe_sql.carry('q', keys) }}
    {%- if of_units %}
      {%- for name in probe_sql.sum_names(job) %}
    {{ probe_sql.sum_again(name) }} AS {{ name }}{{ ',' if moments or not loop.last }}
      {%- endfor %}
      {%- for name, sql in moments.items() %}
    {{ sql }} AS {{ name }}{{ ',' if not loop.last }}
      {%- endfor %}
    {%- else %}{{ probe_sql.part_sums(job) }}
    {%- endif %}
    {{- probe_sql.gathered_evidence(job, of_units) }}
  FROM {{ 'unit_totals' if of_units else 'queries' }} AS q
  {{ probe_sql.group_by('q', group) }}
  {% endcall %}
{% endmacro %}

{# A click that no run's list is for has no source, and is reported with the first. #}
{% macro source_no(job, table) -%}
  {% if 'source_no' in job.key.run %}COALESCE({{ table }}.source_no, 1){% else %}1{% endif %}
{%- endmacro %}

{# The `name` or the `label` of a row's source. #}
{% macro of_source(job, table, attribute) -%}
  {%- if job.sources | length == 1 -%}
    {{ probe_sql.constant(job.sources[0][attribute]) }}
  {%- else -%}
    CASE {{ table }}.source_no{% for source in job.sources %} WHEN {{ loop.index }} THEN {{ probe_sql.constant(source[attribute]) }}{% endfor %} END
  {%- endif -%}
{%- endmacro %}

{% macro has_named_sources(job) %}{{ return(job.sources | length > 1 or job.sources[0].is_named) }}{% endmacro %}

{# One source's runs go by its run column. Among several, a source that holds one run gives it its own name. #}
{% macro run_name(job) -%}
  {%- set name = probe_sql.of_source(job, 't', 'name') -%}
  {%- set of_source = probe_sql.over('t', job.key.run | select('eq', 'source_no') | list) -%}
  {%- if 'run' not in job.key.run -%}
    {{ name }}
  {%- elif probe_sql.has_named_sources(job) -%}
    {{ name }} || CASE WHEN MIN(t.run) {{ of_source }} <> MAX(t.run) {{ of_source }} THEN COALESCE('/' || t.run, '') ELSE '' END
  {%- else -%}
    NULLIF(t.run, '')
  {%- endif -%}
{%- endmacro %}
