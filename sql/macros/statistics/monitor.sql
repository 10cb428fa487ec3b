{#
  From `history` (the parts of each run, period, slice and metric) to what each period was expected
  to be. The band is expected ± (t · spread + margin), with df degrees of freedom.
#}
{% macro live_history(job) %}
  {% set labels = [] %}
  {% for slice in job.slices %}
    {% do labels.append(probe_sql.message((', ' if not loop.first else '') ~ probe_sql.plain(slice.name) ~ '={}', [probe_sql.slice_value(slice)])) %}
  {% endfor %}
history AS (
  SELECT
    COALESCE(p.run_name, '') AS run,
    p.period_no AS period_no,
    {{ labels | join(' || ') or "''" }} AS slice,
    {{ probe_sql.carry('p', ['metric_no', 'metric', 'numerator', 'denominator', 'n']) }}
    MIN(p.problem) OVER () AS problem,
  FROM parts AS p
),
{% endmacro %}

{% macro longest_gap() %}{{ return(100000) }}{% endmacro %}

{# `plan` has the periods and metrics of a job, and `watch` the settings of the monitor. #}
{% macro select_monitor(plan, watch) %}
  {% set series = ['run', 'metric_no', 'metric'] %}
  {% set parts = ['numerator', 'denominator'] %}
  {% set until = probe_sql.number(watch.until.instant.timestamp()) if watch.until else none %}
  {% set final = probe_sql.period_number(plan, until ~ ' - 1e-3', 0) if until else 'MAX(h.period_no) OVER ()' %}
  {% set before = 'h.period_no ROWS BETWEEN %s PRECEDING AND 1 PRECEDING' %}
  {% set of_period = probe_sql.over('h', series + ['period_no']) %}
  {% set digits = [[0, 0]] %}
  {% for digit in range(10) %}{% do digits.append([1, digit]) %}{% endfor %}
digits AS (
  {{ probe_sql.constant_rows(['is_needed', 'digit'], digits) }}
),
-- Each row stands for its own period, and for the empty ones up to the slice's next.
filled_0 AS (
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no', 'n', 'problem'] + parts) }}
    COALESCE(LEAD({{ probe_sql.bigint('h.period_no') }}) {{ probe_sql.over('h', series + ['slice'], 'h.period_no') }}, {{ final }} + 1) - h.period_no AS span,
    0 AS later,
  FROM history AS h
  {{ 'WHERE h.problem IS NOT NULL OR h.period_no <= ' ~ final if until else '' }}
),
  {% for step in range(5) %}
  {% set size = 10 ** (4 - step) %}
filled_{{ step + 1 }} AS (
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no', 'n', 'problem', 'span'] + parts) }}
    h.later + d.digit * {{ size }} AS later,
  FROM filled_{{ step }} AS h
  JOIN digits AS d ON d.is_needed = {{ probe_sql.flag('h.span BETWEEN %d AND %d' | format(size + 1, probe_sql.longest_gap())) }}
  WHERE d.digit = 0 OR h.later + d.digit * {{ size }} < h.span
),
  {% endfor %}
slice_periods AS (
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no', 'n', 'problem'] + parts) }}
    {% for part in parts %}
    COALESCE(SUM(h.{{ part }}) {{ probe_sql.over('h', series + ['slice'], before | format(watch.window)) }}, 0) AS past_{{ part }},
    {% endfor %}
  FROM (
    SELECT
      {{ probe_sql.carry('h', series + ['slice']) }}
      h.period_no + h.later AS period_no,
      {% for part in parts + ['n'] %}
      CASE WHEN h.later = 0 THEN h.{{ part }} ELSE 0 END AS {{ part }},
      {% endfor %}
      COALESCE(h.problem, CASE WHEN h.span > {{ probe_sql.longest_gap() }}
        THEN 'More than {{ "{:,}".format(probe_sql.longest_gap()) }} periods in a row are empty. Check the times, or narrow them with --since and --until.' END) AS problem,
    FROM filled_5 AS h
  ) AS h
),
  {% set total = 'SUM(h.%s) ' ~ of_period %}
  {% set value, past_value = probe_sql.ratio('h.numerator', 'h.denominator'), probe_sql.ratio('h.past_numerator', 'h.past_denominator') %}
  {% set share, past_share = probe_sql.ratio('h.denominator', total | format('denominator')), probe_sql.ratio('h.past_denominator', total | format('past_denominator')) %}
  {% set past_whole = probe_sql.ratio(total | format('past_numerator'), total | format('past_denominator')) %}
-- A period's change is the sum of two effects in each slice: of its own value, and of its share of the traffic.
effects AS (
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no']) }}
    {% for part in parts + ['n'] %}
    {{ total | format(part) }} AS {{ part }},
    {% endfor %}
    CASE WHEN {{ probe_sql.ratio(total | format('numerator'), total | format('denominator')) }} < {{ past_whole }} THEN -1 ELSE 1 END AS direction,
    COALESCE({{ share }} * ({{ value }} - {{ past_value }}), 0) AS of_value,
    COALESCE(({{ share }} - {{ past_share }}) * (COALESCE({{ past_value }}, {{ value }}) - {{ past_whole }}), 0) AS of_share,
    MIN(h.problem) OVER () AS problem,
  FROM slice_periods AS h
),
  {% set is_value = 'h.of_value * h.direction >= h.of_share * h.direction' %}
periods AS (
  SELECT
    {{ probe_sql.carry('h', series + ['period_no', 'problem']) }}
    {{ value }} AS value,
    CASE WHEN h.denominator > 0 THEN h.n ELSE 0 END AS n,
    h.n AS lists,
    NULLIF(h.slice, '') || CASE WHEN {{ is_value }} THEN ' (value)' ELSE ' (share)' END AS cause,
  FROM (
    SELECT h.*, ROW_NUMBER() {{ probe_sql.over('h', series + ['period_no'],
      'CASE WHEN %s THEN h.of_value ELSE h.of_share END * h.direction DESC, %s' | format(is_value, probe_sql.spell('byte_order', 'h.slice'))) }} AS place
    FROM effects AS h
  ) AS h
  WHERE h.place = 1
),
  {% set in_window, ever = probe_sql.over('h', series, before | format(watch.window)), probe_sql.over('h', series, before | format('UNBOUNDED')) %}
windows AS (
  SELECT
    {{ probe_sql.carry('h', series + ['period_no', 'value', 'n', 'lists', 'cause', 'problem']) }}
    COUNT(h.value) {{ in_window }} AS points,
    SUM(h.n) {{ in_window }} AS past_n,
    SUM(h.n * h.value) {{ in_window }} AS past_sum,
    SUM(h.n * h.value * h.value) {{ in_window }} AS past_squares,
    COUNT(CASE WHEN h.lists > 0 THEN 1 END) {{ ever }} AS busy_periods,
    MAX(CASE WHEN h.lists > 0 THEN h.period_no END) {{ ever }} - MIN(h.period_no) {{ ever }} + 1 AS periods_in_all,
  FROM periods AS h
),
  {% set expected = probe_sql.ratio('p.past_sum', 'p.past_n') %}
  {% set squares = 'p.past_squares - p.past_sum * ' ~ expected %}
  {% set has_band = 'p.problem IS NULL AND p.points >= %d' | format(watch.min_points) %}
SELECT
  NULLIF(p.run, '') AS run,
  {{ probe_sql.period_name(plan, 'p.period_no') }} AS period,
  p.metric AS metric,
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.for_metrics(plan, 'p', 'exponential', 'EXP(p.value)', 'p.value') }} END AS value,
  {{ probe_sql.bigint('p.lists') }} AS n,
  CASE WHEN {{ has_band }} THEN {{ probe_sql.for_metrics(plan, 'p', 'exponential', 'EXP(%s)' | format(expected), expected) }} END AS expected,
  CASE WHEN {{ has_band }} AND p.n > 0 THEN SQRT(
    {{ probe_sql.ratio('CASE WHEN %s > 0 THEN %s ELSE 0 END' | format(squares, squares), 'p.points - 1') }}
    * ({{ probe_sql.ratio(1, 'p.n') }} + {{ probe_sql.ratio(1, 'p.past_n') }})
  ) END AS spread,
  {{ probe_sql.ratio(probe_sql.for_metrics(plan, 'p', 'unbounded', 'ABS(%s)' | format(expected), 1), 'p.n') }} AS margin,
  {{ probe_sql.bigint('p.points - 1') }} AS df,
  -- Where over a quarter of the periods have always been empty, one more says nothing.
  {{ probe_sql.flag('p.lists = 0 AND p.busy_periods >= %d AND 4 * p.busy_periods >= 3 * p.periods_in_all' | format(watch.min_points)) }} AS has_stopped,
  p.cause AS cause,
  p.period_no AS period_no,
  p.problem AS problem,
FROM windows AS p
  {% if until %}
-- A period that has only begun may well be empty.
WHERE p.problem IS NOT NULL OR p.lists > 0 OR p.period_no < {{ probe_sql.period_number(plan, until, 0) }}
  {% endif %}
ORDER BY {{ probe_sql.spell('byte_order', 'p.run') }}, p.period_no, p.metric_no
{% endmacro %}

{% macro watch_settings(window=1440, min_points=10, until=none, timezone=none) %}
  {% do probe_sql.check_range('--window', window, 2, probe_sql.longest_gap()) %}
  {% do probe_sql.check_range('--min-points', min_points, 2, window) %}
  {{ return({'window': window | int, 'min_points': min_points | int, 'until': probe_sql.time_bound(until, timezone) if until else none}) }}
{% endmacro %}
