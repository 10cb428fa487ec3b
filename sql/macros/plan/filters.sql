{# The filters as they were given. conditions.sql takes --where apart, once the sources are bound. #}
{% macro plan_filters(options) %}
  {% set is_timed = options.since or options.until or options.last %}
  {{ return({
    'where': (options.where or '') | trim,
    'since': probe_sql.time_bound(options.since, options.timezone) if options.since else none,
    'until': probe_sql.time_bound(options.until, options.timezone) if options.until else none,
    'last': options.last,
    'sample': options.sample if options.sample != 1 else none,
    'any': true if is_timed or options.where or options.sample is not none else false,
    'is_timed': true if is_timed else false,
    'every': options.every,
    'zone': options.timezone if options.timezone | upper != 'UTC' else none,
    'within': probe_sql.window_seconds(options.within) if options.within else none,
    'reads_time': true if is_timed or options.every or options.within else false,
  }) }}
{% endmacro %}

{# --since or --until: its instant, and the midnights in UTC that stand for the dates around it. #}
{% macro time_bound(given, zone) %}
  {% set datetime = modules.datetime %}
  {% set moment = datetime.datetime.now(modules.pytz.utc) if given == 'now' else datetime.datetime.fromisoformat(given | string) %}
  {# The first and last years stand for "no bound", and leave no room for a zone or a next day. #}
  {% set met_by_all = {1: '>=', 9999: '<'}.get(moment.year) %}
  {% set moment = moment.replace(year=[2, [moment.year, 9998] | min] | max) %}
  {% set moment = moment if moment.tzinfo else modules.pytz.timezone(zone or 'UTC').localize(moment) %}
  {% set midnight = datetime.datetime(moment.year, moment.month, moment.day, tzinfo=modules.pytz.utc) %}
  {{ return({
    'met_by_all': met_by_all,
    'instant': moment.astimezone(modules.pytz.utc),
    'day_before': midnight - datetime.timedelta(days=1),
    'next_day': midnight + datetime.timedelta(days=0 if moment.time() == datetime.time() else 1),
  }) }}
{% endmacro %}
