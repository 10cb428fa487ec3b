{# --within, in seconds. #}
{% macro window_seconds(given) %}
  {% set units = {'s|secs?|seconds?': 1, 'm|mins?|minutes?': 60, 'h|hrs?|hours?': 3600, 'd|days?': 86400, 'w|weeks?': 7 * 86400} %}
  {% for names, seconds in units.items() %}
    {# 3M may well be months. #}
    {% set found = modules.re.fullmatch('(?i)(\\d{1,9}(?:\\.\\d+)?) ?(?:' ~ names ~ ')', given | string | trim) if not (given | string).endswith('M') %}
    {% if found and 0 < found.group(1) | float * seconds <= 3650 * 86400 %}{{ return(found.group(1) | float * seconds) }}{% endif %}
  {% endfor %}
  {{ probe_sql.refuse('--within is a length of time such as 90s, 30m, 12h, 7d or 2w, above 0 and up to 3650d, not "' ~ given ~ '".') }}
{% endmacro %}

{#
  What --within needs:
    columns          what lists and events are matched by: `unit_id`, `seconds`, and `list_kind` if events name the kind of their list
    from_requests    of these, those that a list gets from its request
    needs_unit       a stream's lists that have no unit could take no event, so are left out
    is_integer       the units are joined as integers
    has_dates        some time may have no time of day
    has_queries      some events may name their query, and need no crediting
#}
{% macro plan_credits(job) %}
  {% set events = job.truth %}
  {% set of_unit, of_time = probe_sql.givers(job, 'unit'), probe_sql.givers(job, 'time') %}
  {% do probe_sql.require(of_unit + [events], ['unit'], ' to say whose it is, which --within needs') %}
  {% do probe_sql.require(of_time + [events], ['time'], ', which --within needs') %}
  {% set has_kinds, of_kind = 'list' in events.columns, probe_sql.givers(job, 'list') %}
  {% do probe_sql.require(of_kind, ['list'], ' for the kind of list that the events name', 'To credit them to any kind, add -c list=') if has_kinds %}
  {{ return({
    'columns': ['unit_id', 'seconds'] + probe_sql.those({'list_kind': has_kinds}),
    'from_requests': probe_sql.those({'unit_id': of_unit != job.sources, 'seconds': of_time != job.sources, 'list_kind': has_kinds and of_kind != job.sources}),
    'needs_unit': not job.requests and 'query' not in events.columns and not probe_sql.lacking(job.sources, 'rows'),
    'is_integer': probe_sql.all_typed(of_unit + [events], ['unit'], ['integer']),
    'has_dates': not probe_sql.have_clocks(of_time + [events]),
    'has_queries': 'query' in events.columns,
  }) }}
{% endmacro %}

{% macro within_advice() %}To credit events that have no query to their user's latest list, give a window, as in --within 30m.{% endmacro %}
