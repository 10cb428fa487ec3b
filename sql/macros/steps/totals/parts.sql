{# `parts`: one row per run, slice and metric, with its numerator and denominator. #}

{% macro metric_names(job) %}
  {% set rows = [] %}
  {% for metric in job.metrics %}{% do rows.append([metric.no, probe_sql.constant(metric.name)]) %}{% endfor %}
  {% call probe_sql.step(job, 'metrics', 'The metrics that were asked for.') %}
  {{ probe_sql.constant_rows(['metric_no', 'metric'], rows) }}
  {% endcall %}
{% endmacro %}

{# One of a metric's parts, from the columns of `totals`. PROBE's and coverage's come from steps of their own. #}
{% macro part_of(job, metric, part, table='t') -%}
  {%- if metric.over == 'predictions' -%}
    0
  {%- elif part not in ('numerator', 'denominator', 'n') -%}
    {{ table ~ '.' ~ part ~ '_' ~ metric.no if metric.over in ('hits', 'shown') else 0 }}
  {%- elif part == 'n' -%}
    {{ table }}.n{% if metric.get('leaves_out') %}_{{ metric.no }}{% endif %}
  {%- elif metric.over == 'catalogue' -%}
    0
  {%- elif metric.over == 'metrics' -%}
    {%- set values = [] -%}
    {%- for one in metric.components %}{% do values.append(probe_sql.component_value(job, one)) %}{% endfor -%}
    {%- set value = probe_sql[metric.formula](metric, *values) -%}
    {{ value if part == 'numerator' else probe_sql.flag(value ~ ' IS NOT NULL') }}
  {%- elif metric[part] -%}
    {{ table }}.{{ part }}_{{ metric.no }}
  {%- else -%}
    {{ table }}.{{ 'weight' if 'weight' in job.key.amounts else 'n' }}
  {%- endif -%}
{%- endmacro %}

{% macro component_value(job, metric) -%}
  COALESCE(t.numerator_{{ metric.no }}, 0) / NULLIF({{ probe_sql.part_of(job, metric, 'denominator') }}, 0)
{%- endmacro %}

{# That part of whichever of `metrics` the row is for, in a FROM that has `each_metric`. #}
{% macro long_part(job, metrics, part) -%}
  {%- set choices = {} -%}
  {%- for metric in metrics -%}
    {%- do choices.setdefault('0' if metric.over == 'predictions' else probe_sql.part_of(job, metric, part), []).append(metric.no) -%}
  {%- endfor -%}
  {%- set value -%}
    {%- if choices | length == 1 %}{{ choices | first }}
    {%- else %}CASE
      {%- for sql, numbers in choices.items() if sql != '0' %}
      WHEN m.metric_no {% if numbers[1:] %}IN ({{ numbers | join(', ') }}){% else %}= {{ numbers[0] }}{% endif %} THEN {{ sql }}
      {%- endfor %}
    END
    {%- endif -%}
  {%- endset -%}
  {{ probe_sql.double('COALESCE(' ~ value ~ ', 0)') }} AS {{ part }}
{%- endmacro %}

{% macro each_metric(job) %}{% if job.metrics[1:] %} CROSS JOIN metrics AS m{% endif %}{% endmacro %}

{% macro metric_no(job) %}{{ 'm.metric_no' if job.metrics[1:] else 1 }}{% endmacro %}

{% macro metric_of_row(job) %}{{ 'm.metric' if job.metrics[1:] else probe_sql.constant(job.metrics[0].name) }}{% endmacro %}

{% macro probe_parts(job) %}
  {% call probe_sql.step(job, 'parts', 'With the names of the run and the metric.') %}
  SELECT {{ probe_sql.carry('t', job.key.result + ['metric_no', 'numerator', 'denominator', 'n']) }}{{ probe_sql.run_name(job) }} AS run_name, {{ probe_sql.metric_of_row(job) }} AS metric
  FROM probe_totals AS t{% if job.metrics[1:] %} JOIN metrics AS m ON m.metric_no = t.metric_no{% endif %}
  {% endcall %}
{% endmacro %}

{% macro parts(job) %}
  {% set moments = probe_sql.moment_columns(job) if job.statistics.has_moments else [] %}
  {% set checked = job.audit.counts + job.summary.spans | list %}
  {% set columns = job.key.result + checked + probe_sql.those({'problem': job.checks}) + ['run_name', 'metric_no', 'metric', 'numerator', 'denominator', 'n'] + moments %}
  {% call probe_sql.step(job, 'parts', "Each metric's numerator and denominator.", columns) %}
  SELECT {{ probe_sql.carry('t', job.key.result + checked) }}{% if job.checks %}{{ probe_sql.problem_of_part(job) }} AS problem, {% endif %}{{ probe_sql.run_name(job) }} AS run_name, {{ probe_sql.metric_no(job) }} AS metric_no, {{ probe_sql.metric_of_row(job) }} AS metric,
    {% for name in moments %}
    {{ probe_sql.long_part(job, job.metrics, name) }},
    {% endfor %}
    {{ probe_sql.long_part(job, job.metrics, 'numerator') }},
    {{ probe_sql.long_part(job, job.metrics, 'denominator') }}, {{ probe_sql.long_part(job, job.metrics, 'n') }}
  FROM {{ 'checked_totals' if job.checks else 'totals' }} AS t{{ probe_sql.each_metric(job) }}
    {% if job.key.group | reject('eq', 'source_no') | list %}
  WHERE {{ 't.has_row = 1' if job.checks else 't.n > 0' }}
    {% endif %}
  {% endcall %}
  {% do probe_sql.stacked_parts(job) if job.over.predictions or job.over.catalogue %}
{% endmacro %}

{# The rows of PROBE and coverage add to those of `totals`. #}
{% macro stacked_parts(job) %}
  {% set moments = probe_sql.moment_columns(job) if job.statistics.has_moments else [] %}
  {% set steps = {
    'probe_totals': ['numerator', 'denominator', 'n'] + moments + job.audit.probe_notes if job.over.predictions,
    'coverage_totals': ['numerator', 'denominator'] if job.over.catalogue,
  } %}
  {% set with_problem = probe_sql.those({'probe_totals': probe_sql.checks_predictions(job), 'coverage_totals': true}) %}
  {% set keys, own = job.key.result + ['metric_no'], ['numerator', 'denominator', 'n'] + moments %}
  {% set labels = ['run_name', 'metric'] + job.audit.counts + job.summary.spans | list %}
  {% set summed = steps.values() | select | sum(start=own) | unique | list %}
  {% do probe_sql.supersede(job, 'parts', 'query_parts') %}
  {% call probe_sql.step(job, 'parts', 'With the parts from other steps. They are stacked and summed, not joined: a slice may be NULL.') %}
  SELECT
    {{ probe_sql.carry('p', keys) }}
    {% for name in labels %}
    MAX(p.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if job.checks %}
    COALESCE(MIN(p.problem), MIN(MIN(p.later_problem)) {{ probe_sql.over('p', job.key.result) }}) AS problem,
    {% endif %}
    {% for name in summed %}
    SUM(p.{{ name }}) AS {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
  FROM (
    SELECT
      {{ probe_sql.pick('q', keys + labels + own) }}
    {%- for name in summed | reject('in', own) %},
      {{ probe_sql.double('NULL') }} AS {{ name }}
    {%- endfor %}
    {%- if job.checks %},
      q.problem AS problem, {{ probe_sql.text('NULL') }} AS later_problem
    {%- endif %}
    FROM query_parts AS q
    {% for step, columns in steps.items() if columns %}
    UNION ALL
    SELECT
      {% for name in keys %}{{ probe_sql.source_no(job, 't') if name == 'source_no' else 't.' ~ name }}, {% endfor %}{{ 'NULL, ' * labels | length }}
      {% for name in summed %}{{ probe_sql.double('t.' ~ name if name in columns else 'NULL') }}{{ ', ' if not loop.last }}{% endfor %}
      {%- if job.checks %},
      NULL, {% if step in with_problem %}{{ probe_sql.of_source(job, 't', 'label') }} || ': ' || t.problem{% else %}NULL{% endif %}
      {%- endif %}
    FROM {{ step }} AS t
    {% endfor %}
  ) AS p
  GROUP BY {{ probe_sql.columns_of('p', keys) }}
  {% endcall %}
{% endmacro %}

{# `then` for the metrics that have this property, and `otherwise` for the rest. #}
{% macro for_metrics(metrics, property, then, otherwise, table='p') -%}
  {%- set numbers = metrics | selectattr(property, 'defined') | selectattr(property) | map(attribute='no') | join(', ') -%}
  {% if numbers %}CASE WHEN {{ table }}.metric_no IN ({{ numbers }}) THEN {{ then }} ELSE {{ otherwise }} END{% else %}{{ otherwise }}{% endif %}
{%- endmacro %}

{# A metric's value, from the ratio of its parts. #}
{% macro value_of(metrics, mean='p.numerator / NULLIF(p.denominator, 0)') -%}
  {{ probe_sql.for_metrics(metrics, 'exponential', 'EXP(' ~ mean ~ ')', mean) }}
{%- endmacro %}
