{#
  --since and --until keep or drop a list whole, and so a prediction's candidates, by the time of its first row. The scan reads a margin
  beyond each bound, so still prunes, and the lists that cross a bound are found among the rows near it.
#}

{# In seconds: the longest pause within a list that goes on further down, and within any other. #}
{% macro list_pauses() %}{{ return({'longest': 12 * 3600, 'brief': 30 * 60}) }}{% endmacro %}

{# Whether rows that have only a date may be a list that goes on after midnight. Only their positions can show that. #}
{% macro may_cross_by_date(job) %}
  {{ return(job.shape == 'rankings' and job.lists.has_ranks and not probe_sql.have_clocks(job.sources)) }}
{% endmacro %}

{# The bounds that a list can cross. One that goes by its request's time crosses none. #}
{% macro crossed_bounds(job) %}
  {% set can_cross = probe_sql.may_cross_by_date(job) or job.shape != 'ranks' and not probe_sql.all_typed(job.sources, ['time'], ['date']) %}
  {{ return(probe_sql.those({'since': job.filters.since, 'until': job.filters.until}) if can_cross and not job.requests else []) }}
{% endmacro %}

{# A bound, moved by the margin: earlier for -1, and later for 1. #}
{% macro moved(job, name, direction) %}
  {% set bound, timedelta = job.filters[name], modules.datetime.timedelta %}
  {{ return(dict(bound,
    instant=bound.instant + timedelta(seconds=direction * probe_sql.list_pauses().longest),
    next_day=bound.next_day + timedelta(days=direction if probe_sql.may_cross_by_date(job) else 0))) }}
{% endmacro %}

{# The bound of the scan. #}
{% macro with_margin(job, name) %}
  {{ return(probe_sql.moved(job, name, -1 if name == 'since' else 1) if probe_sql.crossed_bounds(job) else job.filters[name]) }}
{% endmacro %}

{# The type of time that all sources share, if a condition on it prunes. #}
{% macro prunable_type(job) %}
  {% set bounds = probe_sql.crossed_bounds(job) %}
  {% set is_open = [job.filters.since, job.filters.until] | select | selectattr('met_by_all') | list %}
  {% for type in ['instant', 'timestamp', 'date', 'integer'] if bounds and not is_open and probe_sql.all_typed(job.sources, ['time'], [type]) %}
    {{ return(type) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# Whether a row is within the margin on either side of a bound. #}
{% macro is_near(job, name) -%}
  {%- set early, late = probe_sql.moved(job, name, -1), probe_sql.moved(job, name, 1) -%}
  {%- set by_clock %}r.seconds BETWEEN {{ probe_sql.number(early.instant.timestamp()) }} AND {{ probe_sql.number(late.instant.timestamp()) }}{% endset -%}
  {%- set by_date %}r.seconds BETWEEN {{ probe_sql.number(early.next_day.timestamp()) }} AND {{ probe_sql.number(job.filters[name].next_day.timestamp()) }}{% endset -%}
  {%- if probe_sql.may_cross_by_date(job) %}(r.has_clock > 0 AND {{ by_clock }} OR r.has_clock < 1 AND {{ by_date }}){% else %}{{ by_clock }}{% endif -%}
{%- endmacro %}

{# The same on the bare column, for the engine to prune by. #}
{% macro near_bound(job, name) -%}
  {%- set time = {'sql': 'r.given_time', 'type': probe_sql.prunable_type(job), 'simple': true} -%}
  {{ probe_sql.time_filter(time, '>=', probe_sql.moved(job, name, -1)) }}
      AND {{ probe_sql.time_filter(time, '<', probe_sql.moved(job, name, 1)) }}
{%- endmacro %}

{# The columns of a reading step that say whether a row is in the margin. A time that cannot be read is in none. #}
{% macro margin_flags(job, table) %}
  {% set flags = {'given_time': probe_sql.as_given(table.columns.time)} if probe_sql.prunable_type(job) else {} %}
  {% for name in probe_sql.crossed_bounds(job) %}
    {% set is_inside = probe_sql.time_filter(table.columns.time, '>=' if name == 'since' else '<', job.filters[name]) %}
    {% do flags.update({'beyond_' ~ name: 'CASE WHEN ' ~ is_inside ~ ' THEN 0 ELSE 1 END'}) %}
    {% do flags.update(has_clock='CASE WHEN ' ~ probe_sql.is_date(table.columns.time) ~ ' THEN 0 ELSE 1 END') if probe_sql.may_cross_by_date(job) %}
  {% endfor %}
  {{ return(flags) }}
{% endmacro %}

{% macro whole_lists(job) %}
  {% set bounds, is_list = probe_sql.crossed_bounds(job), job.shape == 'rankings' %}
  {% set rows, list = ('ranking_rows', job.key.list) if is_list else ('score_rows', job.key.seeded_run + ['side', 'head', 'relation', 'tail']) %}
  {% set has_ranks = is_list and job.lists.has_ranks %}
  {% set columns = probe_sql.supersede(job, rows, 'scanned_rows') | reject('in', ['beyond_since', 'beyond_until', 'given_time', 'has_clock']) | list %}
  {% call probe_sql.step(job, 'crossings', 'The lists that cross a bound. One that starts again from the top only has the same query id.') %}
  SELECT {{ probe_sql.pick('s', list) }}
    {%- for name in bounds %},
    {{ probe_sql.bigint(probe_sql.flag(probe_sql.goes_on(job, name, has_ranks))) }} AS crosses_{{ name }}
    {%- endfor %}
  FROM (
    SELECT {{ probe_sql.pick('r', list) }}
    {%- for name in bounds %}
      {%- set before, after = (1, 0) if name == 'since' else (0, 1) %}
      {%- set on_side = 'CASE WHEN ' ~ probe_sql.is_near(job, name) ~ ' AND r.beyond_' ~ name ~ ' = ' %}
      {%- for side, flag in [('before', before), ('after', after)] if has_ranks %},
      MIN({{ on_side }}{{ flag }} THEN r.position END) AS top_{{ side }}_{{ name }},
      MAX({{ on_side }}{{ flag }} THEN r.position END) AS bottom_{{ side }}_{{ name }}
      {%- endfor %},
      MIN({{ on_side }}{{ after }} THEN r.seconds END) - MAX({{ on_side }}{{ before }} THEN r.seconds END) AS pause_{{ name }}
    {%- endfor %}
    FROM scanned_rows AS r
    WHERE {% for name in bounds %}{{ probe_sql.near_bound(job, name) if probe_sql.prunable_type(job) else probe_sql.is_near(job, name) }}{{ '\n      OR ' if not loop.last }}{% endfor %}
    GROUP BY {{ probe_sql.columns_of('r', list) }}
  ) AS s
  WHERE {% for name in bounds %}s.pause_{{ name }} IS NOT NULL{{ ' OR ' if not loop.last }}{% endfor %}
  {% endcall %}

  {% call probe_sql.step(job, rows, 'The rows of the lists that began within the bounds.', columns, probe_sql.scan_as(job.sources)) %}
  SELECT {{ probe_sql.pick('r', columns) }}
  FROM scanned_rows AS r
  LEFT JOIN crossings AS c ON {{ probe_sql.same('c', 'r', list) }}
    {% if 'since' in bounds %}
  WHERE r.beyond_since < 1 AND (COALESCE(c.crosses_since, 0) < 1 OR r.seconds IS NULL OR NOT {{ probe_sql.is_near(job, 'since') }})
    {% endif %}
    {% if 'until' in bounds %}
  {{ '  AND' if 'since' in bounds else 'WHERE' }} (r.beyond_until < 1 OR c.crosses_until > 0)
    {% endif %}
  {% endcall %}
{% endmacro %}

{# Whether the rows on the two sides of a bound are one list. #}
{% macro goes_on(job, bound, has_ranks) -%}
  {%- set pauses = probe_sql.list_pauses() -%}
  s.pause_{{ bound }} < {% if has_ranks %}CASE
      WHEN s.top_after_{{ bound }} > s.top_before_{{ bound }} THEN {{ pauses.longest }}
      WHEN s.top_after_{{ bound }} = s.top_before_{{ bound }} AND s.bottom_after_{{ bound }} = s.bottom_before_{{ bound }} THEN 0
      ELSE {{ pauses.brief }}
    END{% else %}{{ pauses.brief }}{% endif %}
  {%- if probe_sql.may_cross_by_date(job) %} OR s.pause_{{ bound }} = 86400 AND s.top_after_{{ bound }} > s.bottom_before_{{ bound }}{% endif %}
{%- endmacro %}
