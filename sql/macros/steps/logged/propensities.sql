{# --propensities, as `bias` writes them. #}

{# Every two of them make a row. #}
{% macro most_propensities() %}{{ return(1000) }}{% endmacro %}

{% macro propensity_rows(job) %}
  {% set table = job.propensities %}
  {% do probe_sql.reading_step(job, 'propensity_rows', 'The chance that each position is looked at.', [table], [{'columns': {
    'position': probe_sql.as_number(table.columns.position),
    'propensity': probe_sql.as_number(table.columns.propensity),
    'written_rank': probe_sql.as_written(job, [table], table, 'position'),
    'written_propensity': probe_sql.as_written(job, [table], table, 'propensity'),
  } }], 'AS') %}
{% endmacro %}

{% macro given_pairs(job) %}
  {% call probe_sql.step(job, 'propensities', 'Each position once. A table that has a position 0 counts from there.') %}
  SELECT {{ probe_sql.bigint('r.position + CASE WHEN MIN(r.position) OVER () = 0 THEN 1 ELSE 0 END') }} AS position, MIN(r.propensity) AS propensity
  FROM propensity_rows AS r
  WHERE r.position BETWEEN 0 AND {{ probe_sql.most_propensities() }} AND r.propensity BETWEEN 0 AND {{ probe_sql.largest() }}
  GROUP BY r.position
  {% endcall %}
  {% call probe_sql.step(job, 'position_pairs', 'Every two positions.') %}
  SELECT p.position AS position, o.position AS other_position, p.propensity AS propensity, o.propensity AS other_propensity
  FROM propensities AS p
  CROSS JOIN propensities AS o
  {% endcall %}
{% endmacro %}

{% macro propensity_checks(job) %}
  {% call probe_sql.step(job, 'propensity_checks', 'Check: the propensities.') %}
    {% if not job.propensities %}
  SELECT MIN(p.problem) AS problem FROM log_position_pairs AS p
    {% else %}
  SELECT {{ probe_sql.constant(job.propensities.label ~ ': ') }} || COALESCE(MIN(p.problem), CASE
      WHEN COALESCE(MIN(CASE WHEN p.propensity > 0 THEN p.position END), 2) > 1 THEN 'the first position has no propensity above 0.'
    END) AS problem
  FROM (
    SELECT r.position AS position, MIN(r.propensity) AS propensity, COALESCE(
      MIN(CASE
        WHEN {{ probe_sql.unless('r.position BETWEEN 0 AND ' ~ probe_sql.most_propensities() ~ ' AND r.position = FLOOR(r.position)') }}
          THEN {{ probe_sql.message('the position "{r.written_rank}" is no whole number up to {most} (-c position=).', most=probe_sql.most_propensities() | string) }}
        WHEN r.written_propensity IS NOT NULL AND {{ probe_sql.outside('r.propensity', 0, probe_sql.largest()) }}
          THEN {{ probe_sql.message('position {r.written_rank} has propensity "{r.written_propensity}", which is not a number from 0 up (-c propensity=).') }}
      END),
      CASE WHEN MIN(r.propensity) <> MAX(r.propensity)
        THEN {{ probe_sql.message('position {MIN(r.written_rank)} has more than one propensity. If the table has slices, keep the rows of one, and pick its requests with --where.') }}
      END) AS problem
    FROM propensity_rows AS r
    GROUP BY r.position
  ) AS p
    {% endif %}
  {% endcall %}
{% endmacro %}
