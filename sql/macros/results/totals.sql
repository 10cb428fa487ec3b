{# The sums of each run and slice, and what is wrong with them. #}

{% macro part_sums(job) %}
  {% set weight = 'q.counted * q.weight' if 'weight' in job.amounts else 'q.counted' %}
    SUM(q.counted) AS n,
    {% if 'weight' in job.amounts %}
    SUM({{ weight }}) AS weight,
    {% endif %}
    {% for name in job.part_names %}
    {{ probe_sql.total(weight ~ ' * ' ~ probe_sql.double('q.' ~ name)) }} AS {{ name }},
    {% endfor %}
    {% for metric in job.aggregates if probe_sql.leaves_out(metric) %}
    SUM(CASE WHEN q.denominator_{{ metric.no }} > 0 THEN q.counted ELSE 0 END) AS n_{{ metric.no }},
    {% endfor %}
{% endmacro %}

{% macro totals(job, audit) %}
  {% set listed = 'q.listed * q.is_first' if job.bucket_by and job.shape == 'rankings' else 'q.listed' %}
totals AS (
  SELECT
    {{ 'COALESCE(q.source_no, 1)' if 'source_no' in job.run_keys else 1 }} AS source_no,
    {{ probe_sql.carry('q', job.result_keys[1:]) }}
    {{ probe_sql.part_sums(job) }}
    SUM({{ listed }}) AS lists,
    SUM(CASE WHEN q.bad_list IS NULL THEN 0 ELSE {{ listed }} END) AS bad_lists,
    {% for name, sql in audit.sums.items() %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    MIN(q.bad_list) AS bad_list,
    MIN(q.problem) AS problem,
  FROM queries AS q
  {{ probe_sql.group_by('q', job.carried_keys) }}
),
{% endmacro %}

{% macro checked_totals(job, audit) %}
  {% set of_run = probe_sql.over('t', job.result_run_keys) %}
  {% set bad_lists, lists = 'SUM(t.bad_lists) ' ~ of_run, 'SUM(t.lists) ' ~ of_run %}
  {% set source_is_empty = 'COALESCE(SUM(t.lists) OVER (PARTITION BY s.source_no), 0) = 0' %}
checked_totals AS (
  SELECT
    s.source_no AS source_no,
    {{ probe_sql.carry('t', job.result_keys[1:] + ['n'] + job.part_names + (['weight'] if 'weight' in job.amounts else [])) }}
    {% for metric in job.aggregates if probe_sql.leaves_out(metric) %}
    t.n_{{ metric.no }} AS n_{{ metric.no }},
    {% endfor %}
    {{ probe_sql.run_name(job) }} AS run_name,
    {% if job.max_bad %}
    t.bad_lists AS skipped,
    {% endif %}
    {% for name, sql in audit.counts.items() %}
    {{ sql }} AS {{ name }},
    {% endfor %}
    {% if job.result_keys[1:] %}
    -- A slice of queries that were all left out has no row, unless it has something to report.
    {{ probe_sql.flag('t.n > 0 OR t.bad_lists > 0 OR t.problem IS NOT NULL OR %s\n      OR (t.lists > 0 AND SUM(t.n) %s = 0)' | format(source_is_empty, of_run)) }} AS has_row,
    {% endif %}
    COALESCE(
      {% for step in audit.checks %}
      {{ step }}.problem,
      {% endfor %}
      s.label || ': ' || t.problem,
      s.label || ': ' || CASE
        WHEN {{ source_is_empty }} THEN {{ 'NULL' if job.continues else probe_sql.literal('no rows' ~ (' pass the filter.' if job.filtered else '.')) }}
        WHEN t.bad_lists > 0{{ ' AND %s > %s' | format(probe_sql.ratio(bad_lists, lists), probe_sql.number(job.max_bad)) if job.max_bad else '' }}
          THEN t.bad_list || {{ probe_sql.message('. Bad ' ~ ('lists' if job.shape == 'rankings' else 'rows') ~ ': {} of {}'
            ~ (' in run {}' if 'run' in job.run_keys else '') ~ '. --max-bad SHARE leaves out up to that share of them.', [probe_sql.bigint(bad_lists), probe_sql.bigint(lists), 't.run']) }}
        {% for condition, message in audit.mistakes %}
        WHEN {{ condition }}
          THEN {{ message }}
        {% endfor %}
      END
    ) AS problem,
  FROM sources AS s
  LEFT JOIN totals AS t ON t.source_no = s.source_no
  {% for step in audit.checks %}
  CROSS JOIN {{ step }}
  {% endfor %}
),
{% endmacro %}

{# One source's runs go by its run column. Among several, a source that holds one run gives it its own name. #}
{% macro run_name(job) %}
  {% if 'run' not in job.run_keys %}{{ return('s.name') }}{% endif %}
  {% if not job.named_sources %}{{ return("NULLIF(t.run, '')") }}{% endif %}
  {% set of_source = 'OVER (PARTITION BY s.source_no)' %}
  {{ return("CASE WHEN MIN(t.run) %s <> MAX(t.run) %s THEN s.name || '/' || t.run ELSE s.name END" | format(of_source, of_source)) }}
{% endmacro %}
