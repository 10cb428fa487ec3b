{# The conditions on a run's rows. `query` is SQL for the id that a sample is chosen by. #}
{% macro row_filters(job, source_no, query, requests=none) %}
  {% set filters, table = job.filters, job.sources[source_no - 1] %}
  {% set requests = job.conditions.sources[source_no - 1].requests if requests is none else requests %}
  {% set bounds = {'since': filters.since and probe_sql.with_margin(job, 'since'), 'until': filters.until and probe_sql.with_margin(job, 'until')} %}
  {{ return(([probe_sql.all_of(requests)] if requests else []) + probe_sql.time_bounds(table, bounds)
    + ([probe_sql.as_id(dict(table.columns.unit, is_respelt=false), job.credits.is_integer) ~ ' IS NOT NULL'] if job.credits and job.credits.needs_unit else [])
    + ([probe_sql.in_sample(job, query)] if filters.sample is not none else [])) }}
{% endmacro %}

{% macro time_bounds(table, filters) %}
  {{ return([
    probe_sql.time_filter(table.columns.time, '>=', filters.since) if filters.since,
    probe_sql.time_filter(table.columns.time, '<', filters.until) if filters.until,
  ] | select | list) }}
{% endmacro %}

{# A click comes after its list, so none before --since matters; one after --until may, up to the window. Its date may be another zone's. #}
{% macro truth_filters(job, query) %}
  {% set filters, columns = job.filters, job.truth.columns %}
  {{ return([
    probe_sql.time_filter(columns.time, '>=', filters.since, 'day_before') if filters.since and 'time' in columns,
    probe_sql.time_filter(columns.time, '<', probe_sql.widened(filters, probe_sql.list_pauses().longest, filters.within).until) if filters.until and 'query' not in columns,
    probe_sql.in_sample(job, query) if filters.sample is not none and 'query' in columns,
    probe_sql.all_of(job.conditions.only_of_truth) if job.conditions.only_of_truth,
  ] | select | list) }}
{% endmacro %}

{#
  A condition on the bare column where its type is known, so that partitions are pruned. A time
  that cannot be read passes, to be reported. `day` names the bound's midnight that dates meet.
#}
{% macro time_filter(column, comparison, bound, day='next_day') -%}
  {%- set time, instant = probe_sql.as_given(column), bound.instant -%}
  {%- if comparison == bound.met_by_all -%}
    {#- A column of nanoseconds cannot be compared with such a year. -#}
    TRUE
  {%- elif column.type in ('instant', 'timestamp') -%}
    ({{ time }} {{ comparison }} {{ probe_sql.spell(column.type ~ '_literal', instant.replace(tzinfo=none).isoformat(' ')) }} OR {{ time }} IS NULL)
  {%- elif column.type == 'date' -%}
    ({{ time }} {{ comparison }} DATE '{{ bound[day].date().isoformat() }}' OR {{ time }} IS NULL)
  {%- elif column.type in ('integer', 'number') -%}
    (
    {%- for low, high, ticks in probe_sql.epoch_units() -%}
      {%- set limit = [low, [high, (instant.timestamp() * 10 ** 6) | round | int * ticks // 10 ** 6] | min] | max -%}
      {%- if comparison == '>=' %}({{ time }} < {{ low }} OR {{ time }} >= {{ limit }})
      {%- else %}({{ time }} < {{ limit }} OR {{ time }} > {{ high }})
      {%- endif %}{{ ' AND ' if not loop.last }}
    {%- endfor %} OR {{ time }} IS NULL)
  {%- else -%}
    COALESCE({{ probe_sql.as_seconds(column) }} {{ comparison }} CASE WHEN {{ probe_sql.is_date(column) }}
      THEN {{ probe_sql.number(bound[day].timestamp()) }} ELSE {{ probe_sql.number(instant.timestamp()) }}
    END, TRUE)
  {%- endif -%}
{%- endmacro %}

{# By a hash that every engine computes alike. A row with no query passes, to be reported. #}
{% macro in_sample(job, query) -%}
  COALESCE({{ probe_sql.by_bytes(probe_sql.hash_of(job.options.seed, probe_sql.text(query))) }} < {{ probe_sql.hash_limit(job.filters.sample) }}, TRUE)
{%- endmacro %}

{% macro hash_of(seed, text) -%}
  SUBSTRING({{ probe_sql.spell('md5', probe_sql.operand(seed ~ ':') ~ ' || ' ~ text) }}, 1, 8)
{%- endmacro %}

{# This share of the hashes is below it. #}
{% macro hash_limit(share) %}'{{ '%08x' % (share * 2 ** 32) | int }}'{% endmacro %}

{# --last. Lists with no time come first, and rows with no query stay, so that both are reported. #}
{% macro latest_lists(job) %}
  {% set columns = probe_sql.supersede(job, 'ranking_rows', 'dated_rows') %}
  {% set dropped = probe_sql.dropped_time(job) %}
  {% set latest_first -%}
    OVER ({{ probe_sql.partition_by('r', job.key.run) }}
      ORDER BY COALESCE(MIN(r.seconds), 1e300) DESC, {{ probe_sql.by_bytes(probe_sql.text('r.query_id')) }} DESC)
  {%- endset %}
  {% call probe_sql.step(job, 'latest_lists', "Each run's lists, numbered from the latest.") %}
  SELECT
    {{ probe_sql.carry('r', job.key.list) }}
    {% if dropped %}
    LEAD(MIN(r.seconds)) {{ latest_first }} AS earlier_seconds,
    {% endif %}
    {{ probe_sql.bigint('ROW_NUMBER() ' ~ latest_first) }} AS age
  FROM dated_rows AS r
  GROUP BY {{ probe_sql.columns_of('r', job.key.list) }}
  {% endcall %}
  {% call probe_sql.step(job, 'ranking_rows', 'The rows of the latest lists.', columns + dropped, probe_sql.spelling('inlined')) %}
  SELECT {{ probe_sql.pick('r', columns) }}{{ probe_sql.first_dropped(job, 'l') }}
  FROM dated_rows AS r
  LEFT JOIN latest_lists AS l ON {{ probe_sql.same('l', 'r', job.key.list) }}
  WHERE l.age <= {{ job.filters.last }} OR r.query_id IS NULL
  {% endcall %}
{% endmacro %}

{# Beside the oldest that is kept, the time of the latest that is not. It tells whether --last cuts into a period. #}
{% macro first_dropped(job, table) -%}
  {% if probe_sql.dropped_time(job) %},
    CASE WHEN {{ table }}.age = {{ job.filters.last }} THEN {{ table }}.earlier_seconds END AS dropped_seconds
  {%- endif %}
{%- endmacro %}

{% macro latest_ranks(job) %}
  {% set columns = probe_sql.supersede(job, 'rank_rows', 'dated_rows') %}
  {% set dropped = probe_sql.dropped_time(job) %}
  {% set latest_first %}OVER ({{ probe_sql.partition_by('r', job.key.run) }} ORDER BY COALESCE(r.seconds, 1e300) DESC, r.position NULLS LAST){% endset %}
  {% call probe_sql.step(job, 'rank_rows', "Each run's latest predictions.", columns + dropped) %}
  SELECT {{ probe_sql.pick('r', columns) }}{{ probe_sql.first_dropped(job, 'r') }}
  FROM (
    SELECT r.*, ROW_NUMBER() {{ latest_first }} AS age{% if dropped %}, LEAD(r.seconds) {{ latest_first }} AS earlier_seconds{% endif %}
    FROM dated_rows AS r
  ) AS r
  WHERE r.age <= {{ job.filters.last }}
  {% endcall %}
{% endmacro %}
