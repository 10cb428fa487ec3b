{# What rankings and ranks have in common: the run, the slices, the time, the weight and the number of candidates. #}

{% macro read_properties(job, table) %}
      {% for key in job.seeded_run_keys if key != 'source_no' %}
      {{ probe_sql.spell('nullable', "COALESCE(%s, '')" | format(probe_sql.as_id(table.columns[key])) if key in table.columns else "''") }} AS in_{{ key }},
      {% endfor %}
      {% for slice in job.read_slices %}
      {{ probe_sql.as_id(table.slices[loop.index0] if table.slices else slice, slice.integer) }} AS in_{{ slice.alias }},
      {% endfor %}
      {% if job.reads_unit %}
      {{ probe_sql.as_id(table.columns.unit) }} AS in_unit,
      {% endif %}
      {% if job.reads_time %}
      {{ probe_sql.as_seconds(table.columns.time) }} AS in_seconds,
      {{ probe_sql.as_written(table.columns.time) }} AS written_time,
      {% endif %}
      {% if job.every and job.timezone %}
      {{ probe_sql.flag(probe_sql.is_date(table.columns.time)) }} AS in_is_date,
      {% endif %}
      {% for role in job.amounts %}
      {{ probe_sql.as_number(table.columns[role]) }} AS in_{{ role }},
      {{ probe_sql.as_written(table.columns[role]) }} AS written_{{ role }},
      {% endfor %}
{% endmacro %}

{% macro select_properties(job, source_no) %}
    {% if 'source_no' in job.run_keys %}
    {{ probe_sql.bigint(source_no) }} AS source_no,
    {% endif %}
    {% for name in job.seeded_run_keys | reject('eq', 'source_no') | list + job.read_slices | map(attribute='alias') | list + job.time_keys
      + ['unit'] * (job.reads_unit and job.shape == 'rankings') %}
    r.in_{{ name }} AS {{ name }},
    {% endfor %}
    {% for role in job.amounts %}
    CASE WHEN {{ probe_sql.valid_amount(role) }} THEN r.in_{{ role }} END AS {{ role }},
    {% endfor %}
{% endmacro %}

{% macro valid_amount(role) %}
  {{ return(probe_sql.inside('r.in_' ~ role, 0 if role == 'weight' else 1, probe_sql.largest())) }}
{% endmacro %}

{% macro check_properties(job) %}
      {% if job.reads_time %}
      WHEN r.in_seconds IS NULL
        THEN {{ probe_sql.message('has time "{}", which is not a timestamp, ISO 8601 text or an epoch number (-c time=)', ['r.written_time']) }}
      {% endif %}
      {% for role in job.amounts %}
      WHEN {{ probe_sql.unless(probe_sql.valid_amount(role)) }}
        THEN {{ probe_sql.message('has ' ~ role ~ ' "{}", which is not a number from ' ~ (0 if role == 'weight' else 1)
          ~ ' to 1e15 (-c ' ~ role ~ '=)', ['r.written_' ~ role]) }}
      {% endfor %}
{% endmacro %}

{# Cases for an aggregate over the rows of one list or prediction. #}
{% macro check_constant(job, table, names) %}
      {% for name in names %}
      {% set low, high = 'MIN(%s.%s)' | format(table, name), 'MAX(%s.%s)' | format(table, name) %}
      WHEN {{ low }} <> {{ high }} OR COUNT({{ table }}.{{ name }}) NOT IN (0, COUNT(*))
        THEN {{ probe_sql.message('has more than one ' ~ job.property_names[name] ~ ' ("{}" and "{}"), which must be one value for a whole list',
          [high, 'NULLIF(%s, %s)' | format(low, high)]) }}
      {% endfor %}
{% endmacro %}

{% macro check_score() %}
      WHEN r.in_item IS NOT NULL AND {{ probe_sql.outside('r.in_score', '-' ~ probe_sql.spell('infinity'), probe_sql.spell('infinity')) }}
        THEN {{ probe_sql.message('has score "{}", which is not a number (-c score=)', ['r.written_score']) }}
{% endmacro %}

{# Why a rank that is written down cannot be a position. #}
{% macro check_rank(job, whole) %}
      WHEN r.in_rank < {{ job.first_rank }}
        THEN {{ probe_sql.message('has position {}, before the first. '
          ~ ('If positions start at 0, add --first-rank 0' if job.first_rank else 'Positions start at 0'), ['r.written_rank']) }}
      WHEN r.written_rank IS NOT NULL AND {{ probe_sql.unless(probe_sql.valid_rank(job, whole)) }}
        THEN {{ probe_sql.message('has rank "{}", which is not a ' ~ ('whole ' if whole else '') ~ 'number up to 1e15'
          ~ ' (-c rank=, or -c score= for scores)', ['r.written_rank']) }}
{% endmacro %}

{% macro valid_rank(job, whole) %}
  {{ return(probe_sql.inside('r.in_rank', job.first_rank, probe_sql.largest()) ~ (' AND r.in_rank = FLOOR(r.in_rank)' if whole else '')) }}
{% endmacro %}
