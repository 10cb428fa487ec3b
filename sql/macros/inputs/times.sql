{#
  A time column, as seconds since 1970 in UTC. A timestamp or text with no zone is in UTC. A date
  alone is that day in any zone. A number's size tells its unit.
#}

{% macro as_seconds(column) %}
  {% set sql = probe_sql.as_given(column) %}
  {% if column.type in ('integer', 'number') %}
    {{ return(probe_sql.epoch_seconds(probe_sql.double(sql))) }}
  {% elif column.type in ('instant', 'timestamp') %}
    {{ return(probe_sql.instant_seconds(sql if column.type == 'instant' else probe_sql.spell('as_utc', sql))) }}
  {% endif %}
  {% set text = probe_sql.text(sql) %}
  {% set clock = "SUBSTR(%s, 12)" | format(text) %}
  {% set iso = "SUBSTR({text}, 1, 10) || 'T' || CASE WHEN LENGTH({text}) = 10 THEN '00:00:00' WHEN LENGTH({text}) = 16 THEN {clock} || ':00' ELSE REPLACE(REPLACE({clock}, 'UTC', 'Z'), ' ', '') END"
    ~ " || CASE WHEN {clock} LIKE '%+%' OR {clock} LIKE '%-%' OR {clock} LIKE '%Z' OR {clock} LIKE '%UTC' THEN '' ELSE 'Z' END" %}
  {% set cases = ['WHEN %s THEN %s' | format(probe_sql.spell('is_instant', sql), probe_sql.instant_seconds(probe_sql.spell('session_instant', sql)))]
    if column.type == 'unknown' and probe_sql.spelling('is_instant') else [] %}
  {% do cases.append("WHEN %s LIKE '____-__-__%%' THEN %s" | format(text,
    probe_sql.instant_seconds(probe_sql.spell('parsed_instant', iso.format(text=text, clock=clock))))) %}
  {{ return('CASE %s\n        ELSE %s END' | format(cases | join('\n        '), probe_sql.epoch_seconds(probe_sql.spell('try_double', text)))) }}
{% endmacro %}

{% macro instant_seconds(instant) %}{{ return(probe_sql.double(probe_sql.spell('instant_seconds', instant))) }}{% endmacro %}

{# (lowest, highest, ticks a second). Smaller numbers, such as 20260301, are more likely something else. #}
{% macro epoch_units() %}
  {{ return([(10 ** 8, 10 ** 10, 1), (10 ** 11, 10 ** 13, 10 ** 3), (10 ** 14, 10 ** 16, 10 ** 6), (10 ** 17, 9 * 10 ** 18, 10 ** 9)]) }}
{% endmacro %}

{% macro epoch_seconds(number) %}
  {% set cases = [] %}
  {% for low, high, ticks in probe_sql.epoch_units() %}
    {% do cases.append('WHEN %s THEN %s' | format(probe_sql.inside(number, low, high), probe_sql.ratio(number, ticks) if ticks > 1 else number)) %}
  {% endfor %}
  {{ return('CASE %s END' | format(cases | join(' '))) }}
{% endmacro %}

{% macro is_date(column) %}
  {{ return('TRUE' if column.type == 'date' else 'FALSE' if column.type not in ('text', 'unknown')
    else "%s LIKE '____-__-__'" | format(probe_sql.text(probe_sql.as_given(column)))) }}
{% endmacro %}

{# --since or --until: its instant, and the midnights in UTC that stand for the dates around it. #}
{% macro time_bound(given, zone) %}
  {% set datetime = modules.datetime %}
  {% set moment = datetime.datetime.now(modules.pytz.utc) if given == 'now' else datetime.datetime.fromisoformat(given | string) %}
  {% set moment = moment if moment.tzinfo else modules.pytz.timezone(zone or 'UTC').localize(moment) %}
  {% set midnight = datetime.datetime(moment.year, moment.month, moment.day, tzinfo=modules.pytz.utc) %}
  {{ return({
    'instant': moment.astimezone(modules.pytz.utc),
    'day_before': midnight - datetime.timedelta(days=1),
    'next_day': midnight + datetime.timedelta(days=0 if moment.time() == datetime.time() else 1),
  }) }}
{% endmacro %}

{#
  A condition on the bare column where its type is known, so that partitions are pruned. A time
  that cannot be read passes, to be reported. `day` names the bound's midnight that dates meet.
#}
{% macro time_filter(column, comparison, bound, day='next_day') %}
  {% set sql, instant = probe_sql.as_given(column), bound.instant %}
  {% set holds = sql ~ ' ' ~ comparison ~ ' ' %}
  {% if column.type in ('instant', 'timestamp') %}
    {{ return('(%s%s OR %s IS NULL)' | format(holds, probe_sql.spell(column.type ~ '_literal', instant.replace(tzinfo=none).isoformat(' ')), sql)) }}
  {% elif column.type == 'date' %}
    {{ return("(%sDATE '%s' OR %s IS NULL)" | format(holds, bound[day].date().isoformat(), sql)) }}
  {% elif column.type in ('integer', 'number') %}
    {% set excluded = [] %}
    {% for low, high, ticks in probe_sql.epoch_units() %}
      {% set limit = [low, [high, (instant.timestamp() * 10 ** 6) | round | int * ticks // 10 ** 6] | min] | max %}
      {% do excluded.append('(%s < %d OR %s >= %d)' | format(sql, low, sql, limit) if comparison == '>=' else '(%s < %d OR %s > %d)' | format(sql, limit, sql, high)) %}
    {% endfor %}
    {{ return('(%s OR %s IS NULL)' | format(excluded | join(' AND '), sql)) }}
  {% endif %}
  {{ return('COALESCE(%s %s CASE WHEN %s THEN %s ELSE %s END, TRUE)' | format(probe_sql.as_seconds(column), comparison,
    probe_sql.is_date(column), probe_sql.number(bound[day].timestamp()), probe_sql.number(instant.timestamp()))) }}
{% endmacro %}
