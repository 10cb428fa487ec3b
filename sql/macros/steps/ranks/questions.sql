{# What follows from a row of ranks or scores: the question that it answers, its period and its unit. #}
{% macro rank_questions(job) %}
  {% set name, ranks = probe_sql.rank_source(job), job.ranks %}
  {% set row_number = probe_sql.spell('row_number', 'r.position') %}
  {% set added = probe_sql.those({
    'anchor': ranks.reads_side, 'item_id': ranks.reads_side, 'period_no': job.filters.every,
    'query_id': job.options.per_query and not ranks.identified, 'unit': job.key.unit,
  }) %}
  {% if not added %}{{ return(none) }}{% endif %}
  {% set kept = probe_sql.supersede(job, name, 'bound_rows', probe_sql.spelling('inlined')) | reject('in', added) | list %}
  {% set derived %}
    {% if ranks.reads_side %}
    CASE WHEN r.side = 'tail' THEN r.head ELSE r.tail END AS anchor,
    CASE WHEN r.side = 'tail' THEN r.tail ELSE r.head END AS item_id,
    {% endif %}
    {% if job.filters.every %}
    {{ probe_sql.period_number(job.filters, 'r.seconds', 'r.is_date') }} AS period_no,
    {% endif %}
    {% if 'query_id' in added %}
    {{ row_number }} AS query_id,
    {% endif %}
    {% if job.key.unit %}
      {% set own %}'q' || {{ probe_sql.text('r.query_id' if ranks.identified else row_number) }}{% endset %}
    {% if job.statistics.reads_unit %}COALESCE('u' || r.unit, {{ own }}){% else %}{{ own }}{% endif %} AS unit,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, name, 'The same, with what follows from each row.', kept + added, probe_sql.rank_scan(job)) %}
  SELECT {{ probe_sql.pick('r', kept) }}{{ probe_sql.more(derived) }}
  FROM bound_rows AS r
  {% endcall %}
{% endmacro %}

{# Ranks are few, and the engine may keep them. #}
{% macro rank_scan(job) %}{{ probe_sql.scan_as(job.sources) if job.shape == 'scores' else 'AS' }}{% endmacro %}
