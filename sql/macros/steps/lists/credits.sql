{#
  --within: an event goes to its unit's latest list that showed the item. Joining each event to every such list would
  take a bot's events times its lists. So both are sorted into one timeline, along which the latest showing is carried.
  Where events name a kind of list, each kind has a timeline of its own, and the kind '' has the showings of all.
#}

{# Of the columns that lists and events are matched by, those that are `wanted` of a table. #}
{% macro credit_columns(job, table, wanted) %}
  {% set read = {'unit_id': probe_sql.as_id(table.columns.unit, job.credits.is_integer)} if 'unit_id' in wanted else {} %}
  {% if 'seconds' in wanted %}
    {% do read.update(seconds=probe_sql.as_seconds(table.columns.time)) %}
    {% do read.update(is_date=probe_sql.flag(probe_sql.is_date(table.columns.time))) if job.credits.has_dates %}
  {% endif %}
  {% do read.update(list_kind=probe_sql.as_name(table.columns.list)) if 'list_kind' in wanted %}
  {{ return(read) }}
{% endmacro %}

{# A list that a filter leaves out still takes the events that are its own, and so does one that came after --until. #}
{% macro showing_rows(job) %}
  {% set selects, logged = [], probe_sql.as_logged(job) %}
  {% set margin = job.asked.margin if job.requests else probe_sql.list_pauses().longest %}
  {% for table in job.sources %}
    {% do selects.append({
      'columns': dict(probe_sql.run_columns(logged, table, loop.index) if job.credits.from_requests else {},
        query_id=probe_sql.as_id(table.columns.query, 'query' in job.key.integer),
        item_id=probe_sql.as_id(table.columns.item, 'item' in job.key.integer),
        **probe_sql.credit_columns(job, table, job.credits.columns | reject('in', job.credits.from_requests) | list)),
      'conditions': probe_sql.time_bounds(table, probe_sql.widened(job.filters, margin, job.filters.within)),
    }) %}
  {% endfor %}
  {% do probe_sql.reading_step(job, 'showing_rows', 'Every item shown, whatever the filters keep.', job.sources, selects, 'AS') %}
{% endmacro %}

{# The longest, and then the last by its bytes, so that a text file's numbers are ordered as a table's are. #}
{% macro highest_text(id) -%}
  SUBSTRING(MAX({{ probe_sql.by_bytes('(LPAD(' ~ probe_sql.text('LENGTH(' ~ id ~ ')') ~ ", 6, '0') || " ~ id ~ ')') }}), 7)
{%- endmacro %}

{% macro credit_events(job) %}
  {% set credits, is_graded = job.credits, 'grade' in job.truth.columns %}
  {% set who, when = 'q' if 'unit_id' in credits.from_requests else 's', 'q' if 'seconds' in credits.from_requests else 's' %}
  {% set kinded, kind = probe_sql.those({'list_kind': 'list_kind' in credits.columns}), ('q' if 'list_kind' in credits.from_requests else 's') ~ '.list_kind' %}
  {% set counts_unitless = credits.needs_unit and job.checks %}
  {% set dated = probe_sql.those({'is_date': credits.has_dates}) %}
  {% set is_open = 'e.item_id IS NOT NULL' ~ (' AND e.query_id IS NULL' if credits.has_queries) ~ (' AND e.grade IS NOT NULL' if is_graded) %}
  {% set no_query = (probe_sql.bigint if 'query' in job.key.integer else probe_sql.text)('NULL') %}
  {% do probe_sql.supersede(job, 'truth_rows', 'event_rows') %}
  {% call probe_sql.step(job, 'timeline', 'The events, among the showings of their items to their units.') %}
  SELECT {{ who }}.unit_id AS unit_id, s.item_id AS item_id, {{ probe_sql.carry(when, ['seconds'] + dated) }}0 AS is_event, s.query_id AS query_id
    {%- if is_graded %}, {{ probe_sql.double('NULL') }} AS grade{% endif %}
    {%- if kinded %},
    CASE WHEN k.is_named > 0 THEN {{ kind }} ELSE '' END AS list_kind
    {%- endif %}
  FROM showing_rows AS s
    {% if credits.from_requests %}
  JOIN requests AS q ON {{ probe_sql.same('q', 's', job.asked.joined_on) }}
    {% endif %}
  {{ 'LEFT ' if counts_unitless }}JOIN (SELECT DISTINCT {{ probe_sql.pick('e', ['unit_id', 'item_id']) }} FROM event_rows AS e WHERE {{ is_open }}) AS e
    {% if who == 's' %}
    ON e.unit_id = s.unit_id AND e.item_id = s.item_id
    {% else %}
    -- Each key reads both tables, so that no planner joins the events on one key alone, which would be quadratic.
    ON e.unit_id = CASE WHEN s.item_id IS NOT NULL THEN q.unit_id END AND e.item_id = CASE WHEN q.unit_id IS NOT NULL THEN s.item_id END
    {% endif %}
    {% if kinded %}
  CROSS JOIN ({{ probe_sql.numbers('is_named', 0, 1).split() | join(' ') }}) AS k
    {% endif %}
  WHERE {{ when }}.seconds IS NOT NULL{% if kinded %} AND (k.is_named < 1 OR {{ kind }} <> ''){% endif %}
    {% if counts_unitless %}
    -- Those with no unit come along to be counted.
    AND (e.item_id IS NOT NULL OR s.unit_id IS NULL)
    {% endif %}
  UNION ALL
  SELECT {{ probe_sql.columns_of('e', ['unit_id', 'item_id', 'seconds'] + dated) }}, 1, {{ no_query }}{{ ', e.grade' if is_graded }}{{ ', e.list_kind' if kinded }}
  FROM event_rows AS e
  WHERE {{ is_open }} AND e.seconds IS NOT NULL
  {% endcall %}

  {% set is_credited = 't.is_event > 0 AND t.seconds - t.shown_at <= ' ~ probe_sql.number(job.filters.within) ~ (' AND t.unit_id IS NOT NULL' if counts_unitless) %}
  {% set alike = probe_sql.columns_of('t', ['unit_id', 'item_id'] + kinded) %}
  {% set in_time = 'PARTITION BY ' ~ alike ~ ' ORDER BY t.seconds, t.is_event' %}
  {% call probe_sql.step(job, 'credits', 'Each showing, with the events that follow it in time. Of lists at one time, the highest id takes them.') %}
  SELECT
    {{ 'MAX(t.query_id)' if 'query' in job.key.integer else probe_sql.highest_text('t.query_id') }} AS query_id,
    t.item_id AS item_id,
    {% if is_graded %}
    MAX(CASE WHEN {{ is_credited }} THEN t.grade END) AS grade,
    {% endif %}
    COUNT(CASE WHEN {{ is_credited }} THEN 1 END) AS credited{{ probe_sql.evidence(probe_sql.credit_evidence(job, is_credited)) if job.checks }}
  FROM (
    SELECT t.*,
      MAX(CASE WHEN t.is_event < 1 THEN t.seconds END) OVER ({{ in_time }} ROWS UNBOUNDED PRECEDING) AS shown_at
      {{- probe_sql.evidence('LEAD(t.seconds) OVER (' ~ in_time ~ ') AS next_seconds') if job.checks }}
    FROM timeline AS t
  ) AS t
  GROUP BY {{ alike }}, t.shown_at
  {% endcall %}

  {% set columns = ['query_id', 'item_id'] + probe_sql.those({'grade': is_graded}) %}
  {% call probe_sql.step(job, 'truth_rows', 'The events, as clicks of their lists.', columns) %}
  SELECT {{ probe_sql.pick('c', columns) }}
  FROM credits AS c
  WHERE c.credited > 0{% if job.filters.sample is not none %} AND {{ probe_sql.in_sample(job, 'c.query_id') }}{% endif %}
    {% if credits.has_queries %}
  UNION ALL
  SELECT {{ probe_sql.columns_of('e', columns) }} FROM event_rows AS e WHERE e.query_id IS NOT NULL
    {% endif %}
  {% endcall %}
{% endmacro %}
