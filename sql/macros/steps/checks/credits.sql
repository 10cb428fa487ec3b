{# The checks of --within. #}

{# Of the rows t of one showing. An event outside the bounds may be of a list that was not read, so is not missed. #}
{% macro credit_evidence(job, is_credited) %}
  {% set is_inside -%}
    t.is_event > 0
    {%- for bound, comparison in [(job.filters.since, '>='), (job.filters.until, '<')] if bound %} AND t.seconds {{ comparison }} {{ probe_sql.number(bound.instant.timestamp()) }}{% endfor %}
  {%- endset %}
    COUNT(CASE WHEN {{ is_inside }} AND {{ probe_sql.unless(is_credited) }} THEN 1 END) AS uncredited,
  {% if job.credits.has_dates %}
    MAX(t.is_date) AS has_date,
    MAX(t.is_date * t.is_event) AS has_dated_event,
    MAX((1 - t.is_date) * (1 - t.is_event)) AS has_timed_list,
  {% endif %}
{% endmacro %}

{% macro credit_checks(job) %}
  {% set lists = probe_sql.givers(job, 'time')[0] %}
  {% set cases %}
    {% if job.credits.has_dates and job.filters.within % 86400 %}
      WHEN MAX(c.has_date) > 0
        THEN {{ probe_sql.message('some times here or in {lists} are only dates, so --within must be whole days. Or name a time of day with -c time=', lists=lists.label) }}
    {% elif job.credits.has_dates %}
      WHEN MAX(c.has_dated_event) > 0 AND MAX(c.has_timed_list) > 0
        THEN {{ probe_sql.message('some events have only a date, so would come before the lists of their own day. Name a time of day with -c clicks.time=, '
          ~ 'or give the lists dates too, as in -c "{source}.time=CAST(COLUMN AS DATE)"', source=lists.option) }}
    {% endif %}
    {% if not job.options.allow_unmatched %}
      WHEN SUM(c.credited) = 0 AND SUM(c.uncredited) >= {{ probe_sql.beyond_chance() }} THEN CASE WHEN COUNT(c.query_id) = 0
        THEN {{ probe_sql.message('no event is of an item, such as "{MIN(c.item_id)}", that its unit was shown. Map them with -c unit= and -c item=, or add --allow-unmatched.') }}
        ELSE {{ probe_sql.message('no event comes within {window} after a list that showed its item. Check -c time= and the zones of the times, or add --allow-unmatched.',
          window=job.options.within) }}
      END
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'credit_checks', 'Check: how the events fit the lists.') %}
  SELECT
    SUM(c.uncredited) AS uncredited,
    {% if cases.strip() %}{{ probe_sql.constant(job.truth.label ~ ': ') }} || CASE {{ cases }} END{% else %}{{ probe_sql.text('NULL') }}{% endif %} AS problem
  FROM credits AS c
  {% endcall %}
{% endmacro %}
