{# Periods are numbered from 1970, so that the next is always one more, and named only at the end. #}

{% macro floor_of(value, divisor) %}{{ return(probe_sql.bigint('FLOOR(%s)' | format(probe_sql.ratio(value, divisor)))) }}{% endmacro %}

{% macro remainder(value, divisor) %}{{ return('(%s - %d * %s)' | format(value, divisor, probe_sql.floor_of(value, divisor))) }}{% endmacro %}

{% macro two_digits(value) %}{{ return("LPAD(%s, 2, '0')" | format(probe_sql.text(probe_sql.bigint(value)))) }}{% endmacro %}

{% macro utc_offset(job, seconds) %}
  {% set whole = probe_sql.bigint('FLOOR(%s)' | format(seconds)) %}
  {{ return('(%s - %s)' | format(probe_sql.bigint(probe_sql.spell('local_seconds', whole, probe_sql.literal(job.timezone))), whole)) }}
{% endmacro %}

{# Hours are counted in UTC, so that a change of clocks neither skips one nor has one twice. #}
{% macro period_number(job, seconds, is_date) %}
  {% set offset = 'CASE WHEN %s = 1 THEN 0 ELSE %s END' | format(is_date, probe_sql.utc_offset(job, seconds)) if job.timezone else none %}
  {% if job.every == 'hour' %}
    {{ return(probe_sql.floor_of(seconds ~ (' + ' ~ probe_sql.remainder(offset, 3600) if offset else ''), 3600)) }}
  {% endif %}
  {% set day = probe_sql.floor_of(seconds ~ (' + ' ~ offset if offset else ''), 86400) %}
  {% if job.every == 'month' %}
    {% set date = probe_sql.spell('date_text', day) %}
    {{ return('%s * 12 + %s - 1' | format(probe_sql.bigint('SUBSTR(%s, 1, 4)' | format(date)), probe_sql.bigint('SUBSTR(%s, 6, 2)' | format(date)))) }}
  {% endif %}
  {# 5 January 1970 was a Monday. #}
  {{ return(day if job.every == 'day' else probe_sql.floor_of(day ~ ' - 4', 7)) }}
{% endmacro %}

{# The period's start, in ISO 8601. #}
{% macro period_name(job, number) %}
  {% if job.every == 'month' %}
    {{ return("%s || '-' || %s || '-01'" | format(probe_sql.text(probe_sql.floor_of(number, 12)), probe_sql.two_digits(probe_sql.remainder(number, 12) ~ ' + 1'))) }}
  {% elif job.every != 'hour' %}
    {{ return(probe_sql.spell('date_text', number if job.every == 'day' else number ~ ' * 7 + 4')) }}
  {% endif %}
  {% set offset = probe_sql.utc_offset(job, number ~ ' * 3600') if job.timezone else none %}
  {% set hour = '(%s + %s)' | format(number, probe_sql.floor_of(offset, 3600)) if offset else number %}
  {% set start = "%s || 'T' || %s || ':00:00'" | format(
    probe_sql.spell('date_text', probe_sql.floor_of(hour, 24)), probe_sql.two_digits(probe_sql.remainder(hour, 24))) %}
  {% if not offset %}{{ return(start) }}{% endif %}
  {% set minutes = probe_sql.floor_of('ABS(%s)' | format(offset), 60) %}
  {{ return("%s || CASE WHEN %s < 0 THEN '-' ELSE '+' END || %s || ':' || %s" | format(
    start, offset, probe_sql.two_digits(probe_sql.floor_of(minutes, 60)), probe_sql.two_digits(probe_sql.remainder(minutes, 60)))) }}
{% endmacro %}
