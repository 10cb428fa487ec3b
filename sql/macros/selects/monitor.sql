{#
  From `history` (the parts of each run, period, slice and metric) to what each period was expected
  to be. The band is expected ± (t · spread + margin), with df degrees of freedom.
#}
{% macro select_monitor(job) %}
  {% do probe_sql.live_history(job) %}
  {{ return(probe_sql.select_bands(dict(job, constants=probe_sql.those({'run': not job.key.run, 'slice': not job.slices})))) }}
{% endmacro %}

{% macro live_history(job) %}
  {% call probe_sql.step(job, 'history', 'The parts of each period, with the slices as one text.') %}
  SELECT
    COALESCE(p.run_name, '') AS run,
    {% for slice in job.slices %}
    {{ '|| ' if not loop.first }}{{ probe_sql.operand((', ' if not loop.first) ~ slice.name ~ '=') }} || COALESCE({{ probe_sql.readable(probe_sql.slice_value(slice)) }}, '')
    {%- else %}
    {{ probe_sql.constant('') }}
    {%- endfor %} AS slice,
    {% if 'nothing_hit' in job.audit.verdict %}
    MAX(p.nothing_hit) OVER () AS nothing_hit,
    {% endif %}
    MIN(p.problem) OVER () AS problem,
    {{ probe_sql.pick('p', ['period_no', 'metric_no', 'metric', 'numerator', 'denominator', 'n'] + job.summary.spans | list) }}
  FROM parts AS p
  {% endcall %}
{% endmacro %}

{% macro longest_gap() %}{{ return(100000) }}{% endmacro %}

{# Of the job, this reads only its steps, options, filters, metrics, summary and verdict. #}
{% macro select_bands(job) %}
  {% set options, metrics = job.options, job.metrics %}
  {% set until = job.filters.until if job.filters.until and job.filters.until.met_by_all != '<' %}
  {% do probe_sql.check_range('--min-points', options.min_points, 2, options.window) %}
  {% set end = probe_sql.number(until.instant.timestamp()) if until else none %}
  {% set series = ['run', 'metric_no', 'metric'] %}
  {% do probe_sql.filled_periods(job, series, end) %}
  {% do probe_sql.period_causes(job, series) %}

  {% set past = probe_sql.past_sums('periods', probe_sql.varying(job, series), options.window, {
    'points': probe_sql.flag('h.value IS NOT NULL'),
    'past_n': 'h.n',
    'past_sum': 'h.n * h.value',
    'past_squares': 'h.n * h.value * h.value',
  }) %}
  {% set ever %}OVER ({{ probe_sql.partition_by('h', probe_sql.varying(job, series)) }} ORDER BY h.period_no ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING){% endset %}
  {% call probe_sql.step(job, 'windows', 'Each period, beside sums over those before it.') %}
  SELECT
    {{ probe_sql.carry('h', series + ['period_no', 'value', 'n', 'lists', 'cause'] + job.summary.spans | list + job.audit.verdict) }}
    {{ past.columns | join(',\n    ') }},
    COUNT(CASE WHEN h.lists > 0 THEN 1 END) {{ ever }} AS busy_periods,
    MAX(CASE WHEN h.lists > 0 THEN h.period_no END) {{ ever }} - MIN(h.period_no) {{ ever }} + 1 AS periods_in_all
  FROM {{ past.rows }} AS h
  {% endcall %}
  {% call probe_sql.step(job, 'expectations', 'Their weighted mean, and the sum of squares around it.') %}
  SELECT
    w.*,
    w.past_sum / NULLIF(w.past_n, 0) AS mean,
    w.past_squares - w.past_sum * w.past_sum / NULLIF(w.past_n, 0) AS squares
  FROM windows AS w
  {% endcall %}
  {% set has_band %}p.problem IS NULL AND p.points >= {{ options.min_points }}{% endset %}
SELECT
  NULLIF(p.run, '') AS run,
  {{ probe_sql.period_name(job.filters, 'p.period_no') }} AS period,
  p.metric AS metric,
  CASE WHEN p.problem IS NULL THEN {{ probe_sql.value_of(metrics, 'p.value') }} END AS value,
  {{ probe_sql.bigint('p.lists') }} AS n,
  CASE WHEN {{ has_band }} THEN {{ probe_sql.value_of(metrics, 'p.mean') }} END AS expected,
  CASE WHEN {{ has_band }} AND p.n > 0 THEN SQRT(
    CASE WHEN p.squares > 0 THEN p.squares ELSE 0 END / NULLIF(p.points - 1, 0) * (1 / NULLIF(p.n, 0) + 1 / NULLIF(p.past_n, 0))
  ) END AS spread,
  {{ probe_sql.for_metrics(metrics, 'unbounded', 'ABS(p.mean)', 1) }} / NULLIF(p.n, 0) AS margin,
  {{ probe_sql.bigint('p.points - 1') }} AS df,
  -- Where over a quarter of the periods have always been empty, one more says nothing.
  CASE WHEN p.lists = 0 AND p.busy_periods >= {{ options.min_points }} AND 4 * p.busy_periods >= 3 * p.periods_in_all THEN 1 ELSE 0 END AS has_stopped,
  {{ probe_sql.select_summary(job) }}
  {{ probe_sql.pick('p', ['cause', 'period_no'] + job.audit.verdict) }}
FROM expectations AS p
ORDER BY {{ probe_sql.by_bytes('p.run') }}, p.period_no, p.metric_no
{% endmacro %}

{# A row for every period of every slice. A gap is filled a decimal digit at a time, so that few rows are made in vain. #}
{% macro filled_periods(job, series, end) %}
  {% set kept = series + ['slice', 'period_no', 'numerator', 'denominator', 'n'] + job.summary.spans | list + job.audit.verdict %}
  {% set last = probe_sql.period_number(job.filters, end ~ ' - 1e-3', 0) if end else 'MAX(h.period_no) OVER ()' %}
  {% set digits = [[0, 0]] %}
  {% for digit in range(10) %}{% do digits.append([1, digit]) %}{% endfor %}
  {% call probe_sql.step(job, 'digits', 'Ten digits where they are needed, and one where they are not.') %}
  {{ probe_sql.constant_rows(['is_needed', 'digit'], digits) }}
  {% endcall %}
  {% call probe_sql.step(job, 'filled_0', "Each row stands for its own period, and for the empty ones up to the slice's next.") %}
  SELECT
    {{ probe_sql.carry('h', kept) }}
    COALESCE(LEAD({{ probe_sql.bigint('h.period_no') }}) OVER ({{ probe_sql.partition_by('h', probe_sql.varying(job, series + ['slice'])) }} ORDER BY h.period_no), {{ last }} + 1)
      - h.period_no AS span,
    0 AS later
  FROM history AS h
    {% if end %}
  WHERE h.problem IS NOT NULL OR h.period_no <= {{ last }}
    {% endif %}
  {% endcall %}
  {% for size in [10000, 1000, 100, 10, 1] %}
    {% set earlier = loop.index0 %}
  {% call probe_sql.step(job, 'filled_' ~ loop.index, 'The empty periods, ' ~ size ~ ' apart.') %}
  SELECT {{ probe_sql.carry('h', kept + ['span']) }}h.later + d.digit * {{ size }} AS later
  FROM filled_{{ earlier }} AS h
  JOIN digits AS d ON d.is_needed = CASE WHEN h.span BETWEEN {{ size + 1 }} AND {{ probe_sql.longest_gap() }} THEN 1 ELSE 0 END
  WHERE d.digit = 0 OR h.later + d.digit * {{ size }} < h.span
  {% endcall %}
  {% endfor %}
  {% call probe_sql.step(job, 'filled', 'An empty period has parts of 0.') %}
  SELECT
    {{ probe_sql.carry('h', series + ['slice'] + job.audit.verdict | reject('eq', 'problem') | list) }}
    h.period_no + h.later AS period_no,
    {% for part in ['numerator', 'denominator', 'n'] %}
    CASE WHEN h.later = 0 THEN h.{{ part }} ELSE 0 END AS {{ part }},
    {% endfor %}
    {% for name in job.summary.spans %}
    CASE WHEN h.later = 0 THEN h.{{ name }} END AS {{ name }},
    {% endfor %}
    COALESCE(h.problem, CASE WHEN h.span > {{ probe_sql.longest_gap() }}
      THEN 'More than 100,000 periods in a row are empty. Check the times, or narrow them with --since and --until.'
    END) AS problem
  FROM filled_5 AS h
  {% endcall %}
{% endmacro %}

{# A period's change is the sum of two effects in each slice: of its own value, and of its share of the traffic. #}
{% macro period_causes(job, series) %}
  {% set verdict, of_period = job.audit.verdict, probe_sql.partition_by('h', probe_sql.varying(job, series + ['period_no'])) %}
  {% set before = probe_sql.past_sums('filled', probe_sql.varying(job, series + ['slice']), job.options.window, {
    'past_numerator': 'h.numerator',
    'past_denominator': 'h.denominator',
  }) %}
  {% call probe_sql.step(job, 'slice_periods', "Each slice's parts, beside their sums over the periods before.") %}
  SELECT
    h.*,
    {{ before.columns | join(',\n    ') }}
  FROM {{ before.rows }} AS h
  {% endcall %}
  {% call probe_sql.step(job, 'shares', 'The value and the share of each slice, and the value of the whole: now and before.') %}
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no'] + verdict | reject('eq', 'problem') | list) }}
    SUM(h.n) OVER ({{ of_period }}) AS lists,
    {% for name in job.summary.spans %}
    MAX(h.{{ name }}) OVER ({{ of_period }}) AS {{ name }},
    {% endfor %}
    {% for past in ['', 'past_'] %}
    h.{{ past }}numerator / NULLIF(h.{{ past }}denominator, 0) AS {{ past }}value,
    h.{{ past }}denominator / NULLIF(SUM(h.{{ past }}denominator) OVER ({{ of_period }}), 0) AS {{ past }}share,
    SUM(h.{{ past }}numerator) OVER ({{ of_period }}) / NULLIF(SUM(h.{{ past }}denominator) OVER ({{ of_period }}), 0) AS {{ past }}whole,
    {% endfor %}
    SUM(h.denominator) OVER ({{ of_period }}) AS weight,
    MIN(h.problem) OVER () AS problem
  FROM slice_periods AS h
  {% endcall %}
  {% set direction = 'CASE WHEN h.whole < h.past_whole THEN -1 ELSE 1 END' %}
  {% call probe_sql.step(job, 'effects', "Each slice's two effects, in the direction in which the whole moved.") %}
  SELECT
    {{ probe_sql.carry('h', series + ['slice', 'period_no', 'whole', 'weight', 'lists'] + job.summary.spans | list + verdict) }}
    COALESCE(h.share * (h.value - h.past_value), 0) * {{ direction }} AS of_value,
    COALESCE((h.share - h.past_share) * (COALESCE(h.past_value, h.value) - h.past_whole), 0) * {{ direction }} AS of_share
  FROM shares AS h
  {% endcall %}
  {% call probe_sql.step(job, 'periods', 'A row for each period, with the largest effect as its cause.') %}
  SELECT
    {{ probe_sql.carry('h', series + ['period_no', 'lists'] + job.summary.spans | list + verdict) }}
    h.whole AS value,
    CASE WHEN h.weight > 0 THEN h.lists ELSE 0 END AS n,
    NULLIF(h.slice, '') || CASE WHEN h.of_value >= h.of_share THEN ' (value)' ELSE ' (share)' END AS cause
  FROM (
    SELECT h.*, ROW_NUMBER() OVER (
      {{ of_period }}
      ORDER BY CASE WHEN h.of_value >= h.of_share THEN h.of_value ELSE h.of_share END DESC{{ ', ' ~ probe_sql.by_bytes('h.slice') if probe_sql.varying(job, ['slice']) }}
    ) AS place
    FROM effects AS h
  ) AS h
  WHERE h.place = 1
  {% endcall %}
{% endmacro %}
