{# `parts`: one row per run, slice and metric, with its numerator and denominator. #}

{% macro denominator_of(job, metric, table='t') %}
  {{ return('%s.denominator_%d' | format(table, metric.no) if metric.denominator
    else probe_sql.double(table ~ ('.weight' if 'weight' in job.amounts else '.n'))) }}
{% endmacro %}

{# A query with nothing in its denominator is left out of n, where the metric looks at what a list shows. #}
{% macro leaves_out(metric) %}{{ return(metric.over == 'shown' and metric.denominator is not none) }}{% endmacro %}

{# The metrics whose parts are columns of `totals`: their number, numerator, denominator and n. #}
{% macro wide_parts(job, kinds=['hits', 'shown', 'catalogue', 'metrics']) %}
  {% set rows = [] %}
  {% for metric in job.metrics if metric.over in kinds %}
    {% set values = [] %}
    {% for one in metric.get('components', []) %}
      {% do values.append(probe_sql.ratio('COALESCE(t.numerator_%d, 0)' | format(one.no), probe_sql.denominator_of(job, one))) %}
    {% endfor %}
    {% set formula = metric.formula.format(*values) if values else none %}
    {% do rows.append({
      'no': metric.no,
      'numerator': formula or ('t.numerator_%d' | format(metric.no) if metric.over != 'catalogue' else 0),
      'denominator': probe_sql.flag(formula ~ ' IS NOT NULL') if formula else probe_sql.denominator_of(job, metric) if metric.over != 'catalogue' else 0,
      'n': 't.n_%d' | format(metric.no) if probe_sql.leaves_out(metric) else 't.n',
    }) %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}

{# Columns for a FROM that crosses one of those with `metrics`. #}
{% macro long_parts(rows) %}
    {% for part in ['numerator', 'denominator', 'n'] %}
    {% set cases = [] %}
    {% for row in rows %}{% do cases.append('\n      WHEN %d THEN %s' | format(row.no, row[part])) %}{% endfor %}
    {{ probe_sql.double('COALESCE(CASE m.metric_no%s\n    END, 0)' | format(cases | join) if rows else 0) }} AS {{ part }},
    {% endfor %}
{% endmacro %}

{# The steps whose rows add to those of `totals`, and the columns that each has. #}
{% macro stacked_steps(job) %}
  {% set steps = {} %}
  {% if job.probes %}{% do steps.update({'probe_totals': ['numerator', 'denominator', 'n', 'problem'] + job.probe_notes}) %}{% endif %}
  {% if job.coverages %}{% do steps.update({'coverage_totals': ['numerator', 'denominator', 'problem']}) %}{% endif %}
  {% if job.has_moments %}{% do steps.update({'moments': probe_sql.moment_columns(job)}) %}{% endif %}
  {{ return(steps) }}
{% endmacro %}

{% macro parts(job, audit) %}
  {% set counts = (['skipped'] if job.max_bad else []) + audit.counts | list %}
  {% set stacked = probe_sql.stacked_steps(job) %}
  {% set own = ['numerator', 'denominator', 'n'] %}
  {% set summed = (own + stacked.values() | sum(start=[])) | unique | reject('eq', 'problem') | list %}
{{ 'query_parts' if stacked else 'parts' }} AS (
  SELECT
    {{ probe_sql.carry('t', job.result_keys + ['run_name', 'problem'] + counts) }}
    m.metric_no AS metric_no,
    m.metric AS metric,
    {{ probe_sql.long_parts(probe_sql.wide_parts(job)) }}
  FROM checked_totals AS t
  CROSS JOIN metrics AS m
  {{ 'WHERE t.has_row = 1' if job.result_keys[1:] else '' }}
),
  {% if stacked %}
-- Stacked and summed, not joined: a slice may be NULL.
parts AS (
  SELECT
    {{ probe_sql.carry('p', job.result_keys + ['metric_no']) }}
    {% for name in ['run_name', 'metric'] + counts %}
    MAX(p.{{ name }}) AS {{ name }},
    {% endfor %}
    {% for name in summed %}
    SUM(p.{{ name }}) AS {{ name }},
    {% endfor %}
    COALESCE(MIN(p.problem), MIN(MIN(p.later_problem)) {{ probe_sql.over('p', job.result_keys) }}) AS problem,
  FROM (
    SELECT
      {{ probe_sql.carry('q', job.result_keys + ['metric_no', 'run_name', 'metric', 'problem'] + counts + own) }}
      {% for name in summed[own | length:] %}
      {{ probe_sql.double('NULL') }} AS {{ name }},
      {% endfor %}
      {{ probe_sql.text('NULL') }} AS later_problem,
    FROM query_parts AS q
    {% for step, columns in stacked.items() %}
    UNION ALL
    SELECT
      s.source_no, {{ probe_sql.columns_of('t', job.result_keys[1:] + ['metric_no']) }},
      {{ 'NULL, ' * (3 + counts | length) }}
      {% for name in summed %}{{ probe_sql.double('t.' ~ name if name in columns else 'NULL') }}, {% endfor %}
      {{ "s.label || ': ' || t.problem" if 'problem' in columns else 'NULL' }},
    FROM {{ step }} AS t
    {{ 'JOIN sources AS s ON s.source_no = t.source_no' if 'source_no' in job.run_keys else 'CROSS JOIN sources AS s' }}
    {% endfor %}
  ) AS p
  {{ probe_sql.group_by('p', job.result_keys + ['metric_no']) }}
),
  {% endif %}
{% endmacro %}

{# `then` for the metrics that have this property, and `otherwise` for the rest. #}
{% macro for_metrics(job, table, property, then, otherwise) %}
  {% set numbers = job.aggregates | selectattr(property) | map(attribute='no') | list %}
  {{ return('CASE WHEN %s.metric_no IN (%s) THEN %s ELSE %s END' | format(table, numbers | join(', '), then, otherwise) if numbers else otherwise) }}
{% endmacro %}

{% macro value_of(job, table, numerator='numerator', denominator='denominator') %}
  {% set ratio = probe_sql.ratio(table ~ '.' ~ numerator, table ~ '.' ~ denominator) %}
  {{ return(probe_sql.for_metrics(job, table, 'exponential', 'EXP(%s)' | format(ratio), ratio)) }}
{% endmacro %}
