{#
  `truth`: the judged items of each query, from a table of their own or from the log's clicks.
  Repeats are merged here only when lists are sorted; `placed` does it otherwise.
#}
{% macro truth(job) %}
  {% set table = job.truth %}
  {% set item = 'item_id' if table else probe_sql.logged_item(job) %}
  {% set keys = job.key.truth + [item] %}
  {% set grade = probe_sql.double(1) if table and 'grade' not in table.columns
    else 'r.grade' if table else probe_sql.logged_grade(job) %}
  {# An empty list of judgments makes the query a judged one, and judges no item. #}
  {% set has_empty_lists = table and table.has_empty_lists %}
  {% set judgment %}{% if has_empty_lists %}CASE WHEN r.item_id IS NULL THEN -1 ELSE {{ grade }} END{% else %}{{ grade }}{% endif %}{% endset %}
  {% call probe_sql.step(job, 'truth', 'The judged items of each query.' if table else 'The clicks of each list.') %}
  SELECT {{ probe_sql.carry('r', keys) if item == 'item_id' else probe_sql.carry('r', job.key.truth) ~ 'r.logged_item AS item_id, ' }}{{ 'MAX(' ~ judgment ~ ')' if job.lists.sorted else judgment }} AS grade
    {% if not table %}
  FROM ranking_rows AS r
  WHERE {{ probe_sql.is_judgment(job) }}
    {% else %}
  FROM truth_rows AS r
      {% if job.checks and 'grade' in table.columns %}
  WHERE {{ probe_sql.valid_grade(job.needs.max_grade) }}{% if has_empty_lists %} OR r.item_id IS NULL{% endif %}
      {% endif %}
    {% endif %}
  {{ probe_sql.group_by('r', keys) if job.lists.sorted }}
  {% endcall %}
{% endmacro %}

{# Of a row r of a log that holds its own clicks: its item, even if a filter removed it; its grade; and whether that judges the item. #}
{% macro logged_item(job) %}{{ 'logged_item' if job.conditions.removes_items else 'item_id' }}{% endmacro %}

{% macro logged_grade(job) %}{{ 'COALESCE(r.grade, 0)' if job.needs.unclicked else 'r.grade' }}{% endmacro %}

{% macro is_judgment(job) -%}
  {%- set grade = probe_sql.logged_grade(job) -%}
  {{ 'r.clicked' if probe_sql.has_click_column(job) else grade ~ (' >= 0' if job.needs.unclicked else ' > 0') }}
  {%- if job.checks %} AND r.{{ probe_sql.logged_item(job) }} IS NOT NULL{% endif %}
  {%- if job.options.drop_items %} AND r.is_dropped < 1{% endif %}
  {%- if job.checks and job.needs.max_grade %} AND {{ grade }} <= {{ job.needs.max_grade }}{% endif %}
{%- endmacro %}

{% macro best_judgment(job) -%}
  MAX(CASE WHEN {{ probe_sql.is_judgment(job) }} THEN {{ probe_sql.logged_grade(job) }} END)
{%- endmacro %}

{% macro is_relevant(grade, min_grade) -%}
  {{ grade }} {% if min_grade is none %}> 0{% else %}>= {{ probe_sql.number(min_grade) }}{% endif %}
{%- endmacro %}

{% macro expected_step(job) %}{{ 'expected' if job.key.list[1:] and job.truth else 'truth' }}{% endmacro %}

{% macro expected(job) %}
  {% set whom = 'every run' if job.lists.every_run_answers else 'the runs that served their query' %}
  {% call probe_sql.step(job, 'expected', 'The judged items, for ' ~ whom ~ '.') %}
  SELECT {{ probe_sql.carry('u', job.key.run) }}{{ probe_sql.pick('t', ['query_id', 'item_id', 'grade']) }}
  FROM truth AS t
    {% if not job.lists.every_run_answers %}
  LEFT JOIN lists AS u ON {{ probe_sql.same('u', 't', job.key.truth) }}
    {% else %}
  CROSS JOIN {{ probe_sql.each_run(job, 'ranking_rows' if job.lists.reads_twice else 'list_blocks' if job.checks else 'lists') }} AS u
    {% endif %}
    {% if job.lists.every_run_answers and job.key.truth[1:] %}
  WHERE {{ probe_sql.same('u', 't', job.key.truth[:1]) }}
    {% endif %}
  {% endcall %}
{% endmacro %}

{# A row for each run. Those in a column are found in `step`. #}
{% macro each_run(job, step) -%}
  {% if job.key.run == ['source_no'] -%}
  (
    SELECT {{ probe_sql.bigint('n.source_no') }} AS source_no
    FROM ({{ probe_sql.numbers('source_no', 1, job.sources | length).split() | join(' ') }}) AS n
  )
  {%- else %}(SELECT DISTINCT {{ probe_sql.pick('l', job.key.run) }} FROM {{ step }} AS l)
  {%- endif %}
{%- endmacro %}
