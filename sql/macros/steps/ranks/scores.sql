{# --scores: from a score for each candidate to the filtered rank of each true answer. #}
{% macro ranks_from_scores(job) %}
  {% set triple, question = ['head', 'relation', 'tail'], ['anchor', 'relation', 'side'] %}
  {% set keys = job.key.seeded_run + triple + ['side'] %}
  {% set properties = job.key.slices + job.key.amounts + job.key.unit %}
  {% set carried = properties + job.key.period + probe_sql.those({
    'seconds': job.filters.last or job.summary.times, 'is_date': 'is_date' in job.summary.times, 'query_id': job.options.per_query,
  }) %}
  {% set has_graph, has_own_facts = job.lookups.triples, not job.lookups.is_closed %}
  {% set removes = job.conditions.removes_items %}
  {% set is_rival %}r.candidate <> r.item_id{% if removes %} AND r.is_removed = 0{% endif %}{% if has_graph %} AND k.answer IS NULL{% endif %}{% if has_own_facts %} AND e.answer IS NULL{% endif %}{% endset %}
  {% call probe_sql.step(job, 'own_scores', "The score of each prediction's true answer.") %}
  SELECT {{ probe_sql.carry('r', keys) }}MAX(r.score) AS score
    {{- probe_sql.evidence(probe_sql.spell('nullable', 'SUM(1 - r.is_removed)' if removes else 'COUNT(*)') ~ ' AS copies') if job.checks }}
  FROM score_rows AS r
  WHERE r.candidate = r.item_id
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  {% endcall %}

  {% if has_own_facts %}
  {% call probe_sql.step(job, 'evaluated_facts', "A run's own triples are facts too.") %}
  SELECT DISTINCT {{ probe_sql.pick('o', job.key.run + triple) }}
    {% if probe_sql.may_hide_facts(job) %}
  FROM unfiltered_rows AS o
  WHERE o.candidate = CASE WHEN o.side = 'tail' THEN o.tail ELSE o.head END
    {% else %}
  FROM own_scores AS o
    {% endif %}
  {% endcall %}
  {% endif %}

  {% call probe_sql.step(job, 'rivals', 'Other true answers to the same question are no rivals.') %}
  SELECT
    {{ probe_sql.carry('r', keys) }}
    {% for name in carried %}
    MIN(r.{{ name }}) AS {{ name }},
    {% endfor %}
    {% if removes %}
    MAX(o.score) AS own_score,
    {% endif %}
    COUNT(CASE WHEN {{ is_rival }} THEN 1 END) AS others,
    COUNT(CASE WHEN {{ is_rival }} AND r.score > o.score THEN 1 END) AS higher,
    COUNT(CASE WHEN {{ is_rival }} AND r.score = o.score THEN 1 END) AS tied
    {{- probe_sql.evidence(probe_sql.rival_evidence(job, properties)) if job.checks }}
  FROM score_rows AS r
  LEFT JOIN own_scores AS o ON {{ probe_sql.same('o', 'r', keys) }}
    {% if has_graph %}
  LEFT JOIN (
    {{ probe_sql.ends('facts', []) }}
  ) AS k ON k.answer = r.candidate AND {{ probe_sql.same('k', 'r', question) }}
    {% endif %}
    {% if has_own_facts %}
  LEFT JOIN (
    {{ probe_sql.ends('evaluated_facts', job.key.run) }}
  ) AS e ON e.answer = r.candidate AND {{ probe_sql.same('e', 'r', job.key.run + question) }}
    {% endif %}
  GROUP BY {{ probe_sql.columns_of('r', keys) }}
  {% endcall %}

  {% set rank %}{{ probe_sql.double('1 + r.higher') }} + {{ probe_sql.number({'optimistic': 0, 'pessimistic': 1}.get(job.options.ties, 0.5)) }} * r.tied{% endset %}
  {% set kept = keys + carried + probe_sql.those({'is_unplaced': job.audit.unplaced, 'problem': job.checks}) %}
  {% call probe_sql.step(job, 'rank_rows', 'The rank of each true answer.', kept + ['anchor', 'item_id', 'position', 'candidates']) %}
  SELECT
    {{ probe_sql.carry('r', kept) }}
    CASE WHEN r.side = 'tail' THEN r.head ELSE r.tail END AS anchor,
    CASE WHEN r.side = 'tail' THEN r.tail ELSE r.head END AS item_id,
    {{ 'CASE WHEN r.own_score IS NOT NULL THEN ' ~ rank ~ ' END' if removes else rank }} AS position,
    {{ probe_sql.double('1 + r.others') }} AS candidates
  FROM rivals AS r
  {% endcall %}
{% endmacro %}
