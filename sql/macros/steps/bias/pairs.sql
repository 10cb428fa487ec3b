{#
  The evidence on position bias: each pair of a search's text and an item that was shown at several positions.
  The last step, `moved_pairs`, has a row for each, with these columns:
    shown_1, shown_2...       its showings at each position
    clicked_1, clicked_2...   the clicks on them
    squares_1, squares_2...   under weights, the sums of those clicks' squared weights
    pair_clicks               all its clicks
    exposure                  its showings, each times a rough guess of its propensity. Any guess is sound, and a good one is precise
#}
{% macro moved_pairs(job) %}
  {% set pair = probe_sql.bias_slices(job) + job.key.searched + ['item_id'] %}
  {% set of_pair = probe_sql.over('c', pair) %}
  {% do probe_sql.comparable_lists(job) %}
  {% do probe_sql.single_showings(job) %}
  {% set is_weighed = 'weight' in job.key.logged_amounts %}
  {% set weight = 'l.weight' if is_weighed else 1 %}
  {% call probe_sql.step(job, 'pair_positions', 'How often each pair of a text and an item was shown at each position, and clicked there.') %}
  SELECT {{ probe_sql.carry('l', pair[:-1]) }}{{ probe_sql.carry('s', ['item_id', 'position']) }}
    {{ probe_sql.double('SUM(' ~ weight ~ ')') }} AS showings,
    {% if is_weighed %}
    SUM(l.weight * l.weight * s.is_clicked) AS squares,
    {% endif %}
    {{ probe_sql.double('SUM(' ~ weight ~ ' * s.is_clicked)') }} AS clicks
  FROM single_showings AS s
  JOIN comparable_lists AS l ON {{ probe_sql.same('l', 's', job.key.truth) }}
  GROUP BY {% for name in pair[:-1] %}l.{{ name }}, {% endfor %}s.item_id, s.position
  {% endcall %}
  {% call probe_sql.step(job, 'moved_pairs', 'The pairs that were shown at several positions, and clicked at any. No other says anything of position.') %}
  SELECT
    {{ probe_sql.carry('c', pair) }}
    {% for k in probe_sql.bias_positions(job) %}
    SUM(CASE WHEN c.position = {{ k }} THEN c.showings ELSE 0 END) AS shown_{{ k }}, SUM(CASE WHEN c.position = {{ k }} THEN c.clicks ELSE 0 END) AS clicked_{{ k }},
      {% if is_weighed %}
    SUM(CASE WHEN c.position = {{ k }} THEN c.squares ELSE 0 END) AS squares_{{ k }},
      {% endif %}
    {% endfor %}
    SUM(c.clicks) AS pair_clicks,
    SUM(c.showings / SQRT({{ probe_sql.double('c.position') }})) AS exposure
  FROM (SELECT c.*, COUNT(*) {{ of_pair }} AS places, MAX(c.clicks) {{ of_pair }} AS most_clicks FROM pair_positions AS c) AS c
  WHERE c.places > 1 AND c.most_clicks > 0
  GROUP BY {{ probe_sql.columns_of('c', pair) }}
  {% endcall %}
{% endmacro %}

{# Where the clicks name no run, the lists of a query in all runs are one list. #}
{% macro comparable_lists(job) %}
  {% set keys, is_merged = job.key.truth, job.key.truth != job.key.list or job.requests %}
  {% set is_weighed = 'weight' in job.key.logged_amounts %}
  {% set columns = {} %}
  {% for name in probe_sql.bias_slices(job) %}{% do columns.update({name: probe_sql.slice_key('l', name)}) %}{% endfor %}
  {% for name in job.key.searched %}{% do columns.update({name: probe_sql.spell('fingerprint', 'l.' ~ name)}) %}{% endfor %}
  {% do columns.update(weight='l.weight') if is_weighed %}
  {% set rules = probe_sql.those({
    'l.has_list > 0': job.requests, 'l.problem IS NULL': job.options.max_bad, 'l.query_text IS NOT NULL': job.key.searched, 'l.weight > 0': is_weighed,
  }) %}
  {% call probe_sql.step(job, 'comparable_lists', 'The lists that can be evidence of position bias.') %}
  SELECT {{ probe_sql.pick('l', keys) }}
    {%- for name, sql in columns.items() %},
    {{ 'MIN(' ~ sql ~ ')' if is_merged else sql }} AS {{ name }}
    {%- endfor %}
  FROM lists AS l
  {{ 'WHERE ' ~ rules | join(' AND ') if rules }}
  {{ probe_sql.group_by('l', keys) if is_merged }}
  {% endcall %}
{% endmacro %}

{% macro single_showings(job) %}
  {% set keys = job.key.truth + ['item_id'] %}
  {% set is_clicked = probe_sql.spell('tiny', probe_sql.flag(probe_sql.is_relevant('r.grade', job.options.min_grade))) %}
  {% set position = probe_sql.spell('tiny', 'r.position') %}
  {% call probe_sql.step(job, 'single_showings', 'A row logged twice counts once. An item at two positions of one list is evidence of neither.') %}
  SELECT {{ probe_sql.carry('r', keys) }}MIN({{ position }}) AS position, MAX({{ is_clicked }}) AS is_clicked
    {% if job.truth %}
  FROM (
    SELECT {{ probe_sql.carry('r', keys + ['position']) }}{{ probe_sql.double('NULL') }} AS grade FROM ranking_rows AS r
    UNION ALL
    SELECT {{ probe_sql.carry('t', keys) }}{{ probe_sql.bigint('NULL') }} AS position, t.grade AS grade FROM truth AS t
  ) AS r
    {% else %}
  FROM ranking_rows AS r
    {% endif %}
  WHERE r.item_id IS NOT NULL AND COALESCE(r.position, 1) BETWEEN 1 AND {{ job.options.positions }}
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  HAVING MIN({{ position }}) = MAX({{ position }})
  {% endcall %}
{% endmacro %}

{# The one of a row's columns name_1, name_2... that is for this position. #}
{% macro at_position(job, name, position) -%}
  CASE {{ position }}{% for k in probe_sql.bias_positions(job) %} WHEN {{ k }} THEN {{ name }}_{{ k }}{% endfor %} END
{%- endmacro %}

{# The sum of a term over the positions, with # for each. #}
{% macro over_positions(job, term) -%}
  ({% for k in probe_sql.bias_positions(job) %}{{ term.replace('#', k | string) }}{{ ' + ' if not loop.last }}{% endfor %})
{%- endmacro %}
