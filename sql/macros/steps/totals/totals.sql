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

{% macro totals(job) %}
  {% set keys = job.key.group | reject('eq', 'source_no') | list %}
  {% set columns = keys + ['n'] + probe_sql.those({'weight': 'weight' in job.key.amounts}) + probe_sql.part_names(job.aggregates) %}
  {% for metric in job.aggregates if metric.leaves_out %}{% do columns.append('n_' ~ metric.no) %}{% endfor %}
  {% call probe_sql.step(job, 'totals', 'The sums of each run and slice.', columns) %}
  SELECT {% if 'source_no' in job.key.result %}{{ probe_sql.source_no(job, 'q') }} AS source_no, {% endif %}{{ probe_sql.carry('q', keys) }}{{ probe_sql.part_sums(job) }}
    {{- probe_sql.evidence(probe_sql.total_evidence(job)) if job.checks }}
  FROM queries AS q
  {{ probe_sql.group_by('q', job.key.group) }}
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
