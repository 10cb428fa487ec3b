{# From one rank per prediction to the same `hits`, `queries` and `predictions` that lists give. #}

{% macro ranked(job) %}
  {% set source, is_closed = job.lookups.candidates_from, job.lookups.is_closed %}
  {% set question, derived = ['anchor', 'relation', 'side'], ['row_no'] + job.key.buckets %}
  {% set keys = job.key.group | reject('in', derived) | list %}
  {% set kept = (keys + probe_sql.columns_of_step(job, 'rank_rows')) | unique | reject('eq', 'candidates' if source else '') | list %}
  {% set added %}
    {% for name in job.key.buckets %}
    {{ probe_sql.bucket_number('b.' ~ job.lookups.bucket_by) }} AS {{ name }},
    {% endfor %}
    {% if 'row_no' in job.key.group %}
      {% set others = job.key.unit + probe_sql.those({'weight': 'weight' in kept, 'item_id': job.lookups.weighted_by, 'position': true, 'candidates': source == 'column'}) %}
    ROW_NUMBER() OVER ({{ probe_sql.partition_by('r', keys) }} ORDER BY {{ probe_sql.columns_of('r', others) }}) AS row_no,
    {% endif %}
    {% if source == 'graph' %}
    -- Every entity, less the other true answers to the question.
    {{ probe_sql.double('ke.entities') }} - COALESCE(ka.answers, 0) + 1
      {%- if not is_closed %} + COALESCE(ne.entities, 0) - COALESCE(na.answers, 0){% endif %} AS candidates,
    {% elif source %}
    {{ 'r.candidates' if source in ('column', 'scores') else probe_sql.catalogue_size(job, source) }} AS candidates,
    {% endif %}
  {% endset %}
  {% set columns = kept + job.key.group | select('in', derived) | list + probe_sql.those({'candidates': source}) %}
  {% call probe_sql.step(job, 'ranked', 'Each prediction' ~ (', with its number of candidates.' if source else '.'), columns) %}
  SELECT {{ probe_sql.pick('r', kept) }}{{ probe_sql.more(added) }}
  FROM rank_rows AS r
    {% if source == 'graph' %}
  LEFT JOIN known_answers AS ka ON {{ probe_sql.same('ka', 'r', question) }}
  CROSS JOIN known_entities AS ke
      {% if not is_closed %}
  LEFT JOIN new_answers AS na ON {{ probe_sql.same('na', 'r', job.key.run + question) }}
  {% if job.key.run %}LEFT JOIN new_entities AS ne ON {{ probe_sql.same('ne', 'r', job.key.run) }}{% else %}CROSS JOIN new_entities AS ne{% endif %}
      {% endif %}
    {% endif %}
  {{ probe_sql.bucket_join(job, 'r') }}
  {{ probe_sql.catalogue_join(job, source) }}
  {% endcall %}
{% endmacro %}

{# What equal predictions have in common. #}
{% macro alike(job) %}
  {{ return(job.key.group + job.key.unit + probe_sql.those({
    'weight': 'weight' in job.key.amounts, 'position': true, 'candidates': 'candidates' in job.needs.columns,
    'bad_list': job.checks, 'is_bad': job.options.max_bad, 'is_unplaced': job.audit.unplaced,
  })) }}
{% endmacro %}

{# Equal predictions were made at several times: `seconds` is the first. #}
{% macro rank_times(job) %}{{ return(job.summary.times + probe_sql.those({'last_seconds': job.summary.times})) }}{% endmacro %}

{% macro rank_hits(job) %}
  {% set above = job.needs.views | map(attribute='above') | map('list') | sum(start=[]) | unique | list %}
  {% set counts = ['hit_number', 'ideal_position', 'relevant_count'] | select('in', job.needs.columns) | list %}
  {% set columns = probe_sql.alike(job) + ['grade', 'relevant', 'copies'] + counts + above + probe_sql.rank_times(job) + probe_sql.those({'problem': job.checks}) %}
  {% set one = 1 if job.options.step == 'hits' else probe_sql.double(1) %}
  {% call probe_sql.step(job, 'hits', 'Each prediction is a query with one relevant item. Equal ones are scored once, and counted.', columns) %}
  SELECT
    {{ probe_sql.carry('r', probe_sql.alike(job)) }}
    {{ probe_sql.double(1) }} AS grade,
    TRUE AS relevant,
    {% for name in counts %}
    {{ 1 if name == 'ideal_position' else one }} AS {{ name }},
    {% endfor %}
    {% for name in above %}
    {{ probe_sql.double(0) }} AS {{ name }},
    {% endfor %}
    {% for name in probe_sql.rank_times(job) %}
    {{ 'MAX(r.seconds)' if name == 'last_seconds' else 'MIN(r.' ~ name ~ ')' }} AS {{ name }},
    {% endfor %}
    COUNT(*) AS copies{{ probe_sql.evidence('MIN(r.problem) AS problem') if job.checks }}
  FROM ranked AS r
  GROUP BY {{ probe_sql.columns_of('r', probe_sql.alike(job)) }}
  {% endcall %}
{% endmacro %}

{# A row of `hits` is a whole query, so each further view adds its scores to that row. #}
{% macro score_view_of_ranks(job, view) %}
  {% set columns = probe_sql.supersede(job, 'hits', 'hits_before' ~ view.suffix) %}
  {% set kept = columns | reject('eq', 'position') | list %}
  {% call probe_sql.step(job, 'hits', 'With the scores of metrics that see the ranks in their own way.', columns + probe_sql.part_names(view.metrics)) %}
  SELECT
    {{ probe_sql.carry('h', kept) }}
    {{ probe_sql.metric_aggregates(view.metrics) }}
    h.full_position AS position
  FROM (
    SELECT {{ probe_sql.carry('r', kept) }}r.position AS full_position,
      CASE WHEN r.position <= {{ view.cut or probe_sql.largest() }} THEN r.position END AS position
    FROM hits_before{{ view.suffix }} AS r
  ) AS h
  GROUP BY {{ probe_sql.columns_of('h', kept + ['full_position']) }}
  {% endcall %}
{% endmacro %}

{% macro rank_queries(job) %}
  {% set views = job.needs.views %}
  {% for view in views[1:] %}{% do probe_sql.score_view_of_ranks(job, view) %}{% endfor %}
  {% call probe_sql.step(job, 'queries', 'Their scores, and how many of each count.') %}
  SELECT
    {{ probe_sql.carry('h', probe_sql.alike(job)) }}
    {{ probe_sql.metric_aggregates(views[0].metrics) }}
    {% for name in probe_sql.part_names(views[1:] | map(attribute='metrics') | sum(start=[])) + probe_sql.rank_times(job) %}
    MIN(h.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if job.options.max_bad %}(1 - h.is_bad) * {% endif %}MIN(h.copies) AS counted
    {{- probe_sql.evidence('MIN(h.copies) AS listed, MIN(h.problem) AS problem') if job.checks }}
  FROM hits AS h
  GROUP BY {{ probe_sql.columns_of('h', probe_sql.alike(job)) }}
  {% endcall %}
{% endmacro %}

{% macro rank_predictions(job) %}
  {% set weighted_by = job.lookups.weighted_by %}
  {% call probe_sql.step(job, 'predictions', 'What PROBE reads of each prediction.') %}
  SELECT
    {{ probe_sql.carry('r', job.key.group + job.key.unit + ['position'] + probe_sql.those({'candidates': job.lookups.candidates_from, 'item_id': weighted_by})) }}
    {% if 'popularity' in weighted_by %}
    p.popularity AS popularity,
    {% endif %}
    {% if 'degree' in weighted_by %}
    d.degree AS degree,
    rd.degree / d.degree AS relation_share,
    {% endif %}
    {{ 'r.weight' if 'weight' in job.key.amounts else probe_sql.double(1) }} AS weight,
    CASE WHEN r.position IS NULL THEN 1 ELSE 0 END AS missed
  FROM ranked AS r
    {% if 'popularity' in weighted_by %}
  LEFT JOIN {{ probe_sql.by_item('item_popularity') }} AS p ON p.item_id = r.item_id
    {% endif %}
    {% if 'degree' in weighted_by %}
  LEFT JOIN {{ probe_sql.by_item('degrees') }} AS d ON d.item_id = r.item_id
  LEFT JOIN relation_degrees AS rd ON {{ probe_sql.same('rd', 'r', ['item_id', 'relation']) }}
    {% endif %}
    {% if job.options.max_bad %}
  WHERE r.is_bad < 1
    {% endif %}
  {% endcall %}
{% endmacro %}
