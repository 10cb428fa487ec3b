{# The checks of --within. #}

{# Of the rows t of one showing. An event outside the bounds may be of a list that was not read, so is not missed. #}
{% macro credit_evidence(job, is_credited) %}
  {% set is_inside -%}
    {%- for bound, comparison in [(job.filters.since, '>='), (job.filters.until, '<')] if bound %} AND t.seconds {{ comparison }} {{ probe_sql.number(bound.instant.timestamp()) }}{% endfor %}
  {%- endset %}
    COUNT(CASE WHEN t.is_event > 0{{ is_inside }} AND {{ probe_sql.unless(is_credited) }} THEN 1 END) AS uncredited,
  {% if job.credits.needs_unit %}
    COUNT(CASE WHEN t.is_event < 1{{ is_inside }} AND t.unit_id IS NULL{{ " AND t.list_kind = ''" if 'list_kind' in job.credits.columns }} THEN 1 END) AS shown_to_no_unit,
  {% endif %}
    -- A data frame holds its dates as midnights.
    MAX(CASE WHEN t.is_event > 0 AND t.seconds <> 86400 * FLOOR(t.seconds / 86400) THEN 1 ELSE 0 END) AS has_timed_event,
    MAX(CASE WHEN t.is_event < 1 AND t.seconds <> 86400 * FLOOR(t.seconds / 86400) THEN 1 ELSE 0 END) AS has_timed_list,
    MAX(CASE WHEN t.is_event > 0 AND t.next_seconds > t.seconds AND t.next_seconds < t.seconds + 86400
      AND COALESCE(t.shown_at < t.seconds, TRUE) THEN 1 ELSE 0 END) AS comes_early,
  {% if job.credits.has_dates %}
    MAX(t.is_date) AS has_date,
    MAX(t.is_date * t.is_event) AS has_dated_event,
  {% endif %}
{% endmacro %}

{% macro credit_checks(job) %}
  {% set lists, has_dates = probe_sql.givers(job, 'time')[0], job.credits.has_dates %}
  {% set has_kinds = 'list_kind' in job.credits.columns %}
  {# An item of a list may take events that name its kind, and others that name none. #}
  {% set is_split = has_kinds and 'repeated_events' in job.audit.counts %}
  {% set or_kinds = ' If lists and events name their kinds differently, add -c list=' if has_kinds else '' %}
  {% call probe_sql.step(job, 'credit_checks', 'Check: how the events fit the lists.') %}
  SELECT
    SUM(c.uncredited) AS uncredited,
    SUM(c.credited) - COUNT(CASE WHEN c.credited > 0{{ ' AND c.nth < 2' if is_split }} THEN 1 END) AS repeated_events,
    {% if job.credits.needs_unit %}
    SUM(c.shown_to_no_unit) AS shown_to_no_unit,
    {% endif %}
    {{ probe_sql.constant(job.truth.label ~ ': ') }} || CASE
    {% if job.filters.within % 86400 %}
      WHEN {{ 'MAX(c.has_date) > 0 OR ' if has_dates }}MAX(c.has_timed_list) < 1 AND COUNT(c.query_id) >= {{ probe_sql.beyond_chance() }}
        THEN {{ probe_sql.message('some times here or in {lists} are only dates, so --within must be whole days. Or name a time of day with -c time=', lists=lists.label) }}
    {% endif %}
      WHEN {{ 'MAX(c.has_dated_event) > 0 AND MAX(c.has_timed_list) > 0 OR ' if has_dates }}MAX(c.has_timed_event) < 1 AND MAX(c.comes_early) > 0
        THEN {{ probe_sql.message('some events have only a date, so would come before the lists of their own day. Name a time of day with -c clicks.time=, '
          ~ 'or give the lists dates too, as in -c "{source}.time=CAST(COLUMN AS DATE)"', source=lists.option) }}
    {% if not job.options.allow_unmatched %}
      WHEN SUM(c.credited) = 0 AND SUM(c.uncredited) >= {{ probe_sql.beyond_chance() }} THEN CASE WHEN COUNT(c.query_id) = 0
        THEN {{ probe_sql.message('no event is of an item, such as "{MIN(c.item_id)}", that its unit was shown. Map them with -c unit= and -c item=, or add --allow-unmatched.' ~ or_kinds) }}
        ELSE {{ probe_sql.message('no event comes within {window} after a list that showed its item. Check -c time= and the zones of the times, or add --allow-unmatched.' ~ or_kinds,
          window=job.options.within) }}
      END
    {% endif %}
    END AS problem
  FROM {% if is_split %}(SELECT c.*, ROW_NUMBER() OVER (PARTITION BY c.query_id, c.item_id ORDER BY c.credited DESC) AS nth FROM credits AS c){% else %}credits{% endif %} AS c
  {% endcall %}
{% endmacro %}

{# Cases for an aggregate over the events r. A stand-in for "no request" would take its events to a list that is not there, or not theirs. #}
{% macro when_query_is_filler(job) %}
  {% set query = probe_sql.text('r.query_id') %}
  {% set fillers = "r.query_id = -1" if 'query' in job.key.integer else "LOWER(r.query_id) IN ('-1', '-', 'null', 'none', 'nan', 'na', 'n/a', 'undefined', 'unknown', '(not set)')" %}
  {% set unit_of_0 = 'CASE WHEN r.query_id = ' ~ (0 if 'query' in job.key.integer else "'0'") ~ ' THEN r.unit_id END' %}
  {% set filler %}COALESCE(MIN(CASE WHEN {{ fillers }} THEN {{ query }} END), CASE WHEN MIN({{ unit_of_0 }}) <> MAX({{ unit_of_0 }}) THEN '0' END){% endset %}
  {% set quote = '' if job.truth.columns.query.type in ('integer', 'number') else "'" %}
        WHEN {{ filler }} IS NOT NULL
          THEN {{ probe_sql.message('the query "{' ~ filler ~ '}" seems to stand for none. To credit those events by time, add -c "clicks.query=NULLIF({name}, {quote}{'
            ~ filler ~ '}{quote})"; if it is a request, add --allow-unmatched.', name=job.truth.columns.query.get('name', 'COLUMN'), quote=quote) }}
{% endmacro %}

{% macro advice_on_rows(job, role) %}
  {{ return('. To leave such events out, add -c "clicks.rows=' ~ job.truth.columns[role].get('name', 'COLUMN') ~ ' IS NOT NULL"' if 'rows' not in job.truth.columns else '') }}
{% endmacro %}
