{# `placed`: the position at which each run shows each judged item, as deep as any metric looks. #}

{% macro logged_positions(job) %}
  {% set keys = job.key.list + ['item_id'] %}
  {% call probe_sql.step(job, 'placed', 'An item shown twice counts at its best position, and one judged twice at its highest grade.') %}
  SELECT {{ probe_sql.carry('t', keys) }}MAX(t.grade) AS grade, MIN(r.position) AS position
  FROM (SELECT {{ probe_sql.pick('r', keys + ['position']) }} FROM ranking_rows AS r WHERE r.position BETWEEN 1 AND {{ job.needs.depth or probe_sql.largest() }}) AS r
  RIGHT JOIN {{ probe_sql.expected_step(job) }} AS t ON {{ probe_sql.same('t', 'r', keys) }}
  GROUP BY {{ probe_sql.columns_of('t', keys) }}
  {% endcall %}
{% endmacro %}

{% macro positions_of_clicks(job) %}
  {% set list, item = job.key.list, 'r.' ~ probe_sql.logged_item(job) %}
  {% set is_shown %}r.position BETWEEN 1 AND {{ job.needs.depth or probe_sql.largest() }}{% endset %}
  {% call probe_sql.step(job, 'placed', 'The clicks of each list. An item shown twice counts at its best position and its highest grade.') %}
  SELECT {{ probe_sql.pick('p', list + ['item_id', 'grade', 'position']) }}
  FROM (
    SELECT {{ probe_sql.carry('r', list) }}{{ item }} AS item_id,
      {{ probe_sql.best_judgment(job) }} AS grade,
      MIN(CASE WHEN {{ is_shown }} THEN r.position END) AS position
    FROM ranking_rows AS r
    WHERE {{ is_shown }} OR {{ probe_sql.is_judgment(job) }}
    GROUP BY {{ probe_sql.columns_of('r', list) }}, {{ item }}
  ) AS p
  WHERE p.grade IS NOT NULL
  {% endcall %}
{% endmacro %}

{% macro sorted_positions(job) %}
  {% set list, keys, keeps_gaps = job.key.list, job.key.list + ['item_id'], job.lists.keeps_gaps %}
  {% set has_floor, has_grade = job.lists.has_floor, job.lists.groups_clicks %}
  {% set grade = 'c.grade' if has_grade else 't.grade' %}
  {% set by_grade = {'optimistic': 'COALESCE(' ~ grade ~ ', 0) DESC, ', 'pessimistic': 'COALESCE(' ~ grade ~ ', 0), '}.get(job.options.ties, '') %}
  {# Each page is numbered from its own offset, but --renumber closes the gaps between a list's pages too. #}
  {% set is_paged = job.options.page_size %}
  {% set offset = ' + c.page_start' if is_paged else '' %}
  {% set by_score -%}
    PARTITION BY {{ probe_sql.columns_of('c', list) }}{{ ', c.page_start' if is_paged }} ORDER BY {{ 'c.page_offset, ' if is_paged }}c.score DESC
  {%- endset %}
  {% set in_order %}{{ by_score }}, {{ by_grade }}{{ probe_sql.by_bytes(probe_sql.text('c.item_id')) }} DESC{% endset %}
  {% call probe_sql.step(job, 'contenders', 'The items that can affect a result, each once, with its best score.') %}
  SELECT
    {{ probe_sql.carry('r', keys) }}
    {% if keeps_gaps %}
    MIN(CASE WHEN r.position >= 1 THEN r.position END) AS logged_position,
    {% endif %}
    {% if has_grade %}
    {{ probe_sql.best_judgment(job) }} AS grade,
    {% endif %}
    {% if is_paged %}
    MIN(r.page_offset) AS page_offset,
    MIN(r.{{ 'list_offset' if job.options.renumber else 'page_offset' }}) AS page_start,
    {% endif %}
    MAX({{ 'CASE WHEN r.page_offset = r.item_offset THEN r.score END' if is_paged else 'r.score' }}) AS score
  FROM {{ probe_sql.rows_with_offsets(job) if is_paged else 'ranking_rows' }} AS r
    {% if has_floor %}
  JOIN {{ 'list_summaries' if job.lists.has_ranks else 'lists' }} AS l ON {{ probe_sql.same('l', 'r', list) }}
    {% endif %}
  WHERE {% if has_floor %}r.score >= l.score_floor AND {% endif %}r.item_id IS NOT NULL
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  {% endcall %}

  {% call probe_sql.step(job, 'sorted_items', 'Equal scores are ordered by item id as text, descending.') %}
  SELECT
    {{ probe_sql.carry('c', keys + ['score'] + probe_sql.those({'logged_position': keeps_gaps})) }}
    {{ grade }} AS grade,
    ROW_NUMBER() OVER ({{ in_order }}){{ offset }} AS position,
    RANK() OVER ({{ by_score }}){{ offset }} AS tie_start,
    LEAD(c.score) OVER ({{ in_order }}) AS next_score
  FROM contenders AS c
    {% if not has_grade %}
  LEFT JOIN truth AS t ON {{ probe_sql.same('t', 'c', job.key.truth + ['item_id']) }}
    {% endif %}
  {% endcall %}

  {% set position = probe_sql.bigint(probe_sql.sorted_position(job, 's')) %}
  {% set is_tied = probe_sql.flag('s.position > s.tie_start OR s.next_score = s.score') %}
  {% set is_shown = probe_sql.within(job.needs.depth, 's.tie_start') %}
  {% call probe_sql.step(job, 'placed', 'Where each judged item is shown, and whether a tie decided that.') %}
    {% if has_grade %}
  SELECT {{ probe_sql.carry('s', keys + ['grade']) }}
    CASE WHEN {{ is_shown }} THEN {{ position }} END AS position,
    CASE WHEN {{ is_shown }} THEN {{ is_tied }} END AS tied
  FROM sorted_items AS s
  WHERE s.grade IS NOT NULL
    {% else %}
  SELECT {{ probe_sql.carry('t', keys + ['grade']) }}{{ probe_sql.pick('s', ['position', 'tied']) }}
  FROM {{ probe_sql.expected_step(job) }} AS t
  LEFT JOIN (
    SELECT
      {{ probe_sql.carry('s', keys) }}
      {{ position }} AS position,
      {{ is_tied }} AS tied
    FROM sorted_items AS s
    WHERE s.grade IS NOT NULL{% if job.needs.depth %} AND {{ is_shown }}{% endif %}
  ) AS s ON {{ probe_sql.same('s', 't', keys) }}
    {% endif %}
  {% endcall %}

  {% if job.needs.list_length %}
  {% call probe_sql.step(job, 'list_lengths', 'The last position of each list.') %}
  SELECT
    {{ probe_sql.carry('r', list) }}
    {% for k in job.needs.sizes %}
    {{ probe_sql.sorted_size(job, k) }} AS {{ probe_sql.size_name(k) }},
    {% endfor %}
    {% if is_paged %}
    MAX({{ probe_sql.sorted_position(job, 'r') }}) AS last_position
    {% else %}
    {% if keeps_gaps %}COALESCE(MAX(r.position), COUNT(DISTINCT r.item_id)){% else %}COUNT(DISTINCT r.item_id){% endif %} AS last_position
    {% endif %}
  FROM {{ 'sorted_items' if is_paged else 'ranking_rows' }} AS r
  GROUP BY {{ probe_sql.columns_of('r', list) }}
  {% endcall %}
  {% endif %}
{% endmacro %}

{# Of a row of `sorted_items`. Beside a run of scores, a run of ranks keeps its own. #}
{% macro sorted_position(job, table) -%}
  {% if job.lists.keeps_gaps %}COALESCE({{ table }}.logged_position, {{ probe_sql.bigint(table ~ '.position') }}){% else %}{{ table }}.position{% endif %}
{%- endmacro %}

{# An aggregate over a list's rows: the score below which no row can change a result, so need not be sorted. #}
{% macro score_floor(job) -%}
  {%- set k = job.needs.depth -%}
  {%- if probe_sql.finds_kth_score(job) -%}
    {#- The k-th best score, unless the best k rows repeat an item. -#}
    CASE WHEN list_unique(arg_max(hash(r.item_id), r.score, {{ k }})) = {{ k }} THEN max(r.score, {{ k }})[{{ k }}] ELSE -{{ probe_sql.spell('infinity') }} END
  {%- elif job.needs.shown or job.needs.unclicked and not job.truth -%}
    MIN(r.score)
  {%- elif job.truth -%}
    MIN(CASE WHEN t.grade IS NOT NULL THEN r.score END)
  {%- else -%}
    MIN(CASE WHEN r.grade > 0 THEN r.score END)
  {%- endif -%}
{%- endmacro %}

{% macro finds_kth_score(job) %}
  {{ return(probe_sql.dialect() == 'duckdb' and job.needs.depth and job.needs.depth <= 1000 and not job.lists.has_ranks) }}
{% endmacro %}
