{# --where, --since, --until and --sample filter a source's rows; --last filters whole lists. #}

{% macro plan_filters(job, where, since, until, last, every, timezone, sample, seed) %}
  {% do probe_sql.check_choice('--every', every, [none, 'hour', 'day', 'week', 'month']) %}
  {% if last is not none %}{% do probe_sql.check_range('--last', last, 1, probe_sql.largest()) %}{% endif %}
  {% if sample is not none %}{% do probe_sql.check_range('--sample', sample, 0, 1) %}{% endif %}
  {% set where = (where or '') | trim %}
  {% do job.update({
    'where': where, 'last': last | int if last else none, 'every': every,
    'timezone': probe_sql.zone(timezone),
    'since': probe_sql.time_bound(since, timezone) if since else none,
    'until': probe_sql.time_bound(until, timezone) if until else none,
    'sample': sample if sample != 1 else none, 'seed': seed,
    'reads_time': true if since or until or last or every else false,
    'filtered': true if where or since or until or last or sample is not none else false,
  }) %}
{% endmacro %}

{# UTC needs no conversion. #}
{% macro zone(name) %}{{ return(name if name and name | upper != 'UTC' else none) }}{% endmacro %}

{% macro from_filtered(job, table, query) %}
  {% set conditions = ['(' ~ probe_sql.verbatim(table.where or job.where) ~ ')'] if job.where else [] %}
  {% for bound, comparison in [(job.since, '>='), (job.until, '<')] if bound %}
    {% do conditions.append(probe_sql.time_filter(table.columns.time, comparison, bound)) %}
  {% endfor %}
    {{ probe_sql.from_where(table, conditions + probe_sql.in_sample(job, query)) }}
{% endmacro %}

{# A click comes after its list, so none before --since matters; one after --until may. Its date may be another zone's. #}
{% macro truth_filtered(job, query) %}
  {% set prunes = job.since and job.truth_from == 'clicks' and 'time' in job.truth.columns %}
  {{ probe_sql.from_where(job.truth,
    ([probe_sql.time_filter(job.truth.columns.time, '>=', job.since, 'day_before')] if prunes else []) + probe_sql.in_sample(job, query)) }}
{% endmacro %}

{% macro from_where(table, conditions) -%}
  FROM {{ table['from'] }}
    {% for condition in conditions %}
    {{ 'WHERE' if loop.first else '  AND' }} {{ condition }}
    {% endfor %}
{% endmacro %}

{# By a hash that every engine computes alike. A row with no query passes, to be reported. #}
{% macro in_sample(job, query) %}
  {% if job.sample is none %}{{ return([]) }}{% endif %}
  {{ return(['COALESCE(%s, TRUE)' | format(
    probe_sql.spell('byte_order', probe_sql.hash_of(job.seed, probe_sql.text(query))) ~ ' < ' ~ probe_sql.hash_limit(job.sample))]) }}
{% endmacro %}

{% macro hash_of(seed, text) %}
  {{ return('SUBSTR(%s, 1, 8)' | format(probe_sql.spell('md5', probe_sql.literal(seed ~ ':') ~ ' || ' ~ text))) }}
{% endmacro %}

{# This share of the hashes is below it. #}
{% macro hash_limit(share) %}{{ return("'%08x'" | format((share * 2 ** 32) | int)) }}{% endmacro %}

{# Those with no time come first, so that they are reported. #}
{% macro latest_first(job, table, time, tie_breakers) %}
  {{ return('ROW_NUMBER() ' ~ probe_sql.over(table, job.run_keys, (['COALESCE(%s, 1e300) DESC' | format(time)] + tie_breakers) | join(', '))) }}
{% endmacro %}

{% macro latest_lists(job) %}
latest_lists AS (
  SELECT
    {{ probe_sql.carry('r', job.list_keys) }}
    {{ probe_sql.bigint(probe_sql.latest_first(job, 'r', 'MIN(r.seconds)', [probe_sql.spell('byte_order', probe_sql.text('r.query_id')) ~ ' DESC'])) }} AS age,
  FROM dated_rows AS r
  {{ probe_sql.group_by('r', job.list_keys) }}
),
ranking_rows {{ probe_sql.spelling('inlined') }} (
  SELECT {{ probe_sql.carry('r', probe_sql.ranking_columns(job)) }}
  FROM dated_rows AS r
  LEFT JOIN latest_lists AS l ON {{ probe_sql.same('l', 'r', job.list_keys) }}
  WHERE l.age <= {{ job.last }} OR r.query_id IS NULL
),
{% endmacro %}
