{% macro rank_rows(job) %}
  {% set tail, head = "LOWER(r.in_side) IN ('tail', 't')", "LOWER(r.in_side) IN ('head', 'h')" %}
-- One row per {{ 'candidate' if job.from_scores else 'prediction' }}, with each role bound and each row checked.
{{ 'score_rows ' ~ probe_sql.scan_as(job.sources) if job.from_scores else 'rank_rows AS' }} (
  {% for table in job.sources %}
  {% set columns = table.columns %}
  {{ 'UNION ALL' if not loop.first else '' }}
  SELECT
    {{ probe_sql.select_properties(job, loop.index) }}
    {% if job.every %}
    {{ probe_sql.period_number(job, 'r.in_seconds', 'r.in_is_date') }} AS period_no,
    {% endif %}
    {% if job.per_query %}
    {{ 'r.in_query' if job.identified else probe_sql.spell('row_number', 'r.in_rank') }} AS query_id,
    {% endif %}
    {% if job.unit_keys %}
    {% set own = "'q' || " ~ probe_sql.text('r.in_query' if job.identified else probe_sql.spell('row_number', 'r.in_rank')) %}
    {{ "COALESCE('u' || r.in_unit, %s)" | format(own) if job.reads_unit else own }} AS unit,
    {% endif %}
    {% if job.reads_triples %}
    r.in_head AS head, r.in_relation AS relation, r.in_tail AS tail,
    {% endif %}
    {% if job.reads_side %}
    CASE WHEN {{ tail }} THEN 'tail' WHEN {{ head }} THEN 'head' END AS side,
    CASE WHEN {{ tail }} THEN r.in_head ELSE r.in_tail END AS anchor,
    CASE WHEN {{ tail }} THEN r.in_tail ELSE r.in_head END AS item_id,
    {% elif job.needs_target %}
    r.in_item AS item_id,
    {% endif %}
    {% if job.from_scores %}
    r.in_item AS candidate,
    r.in_score AS score,
    {% else %}
    CASE WHEN {{ probe_sql.valid_rank(job, false) }} THEN r.in_rank{{ ' + 1' if job.first_rank == 0 else '' }} END AS position,
    {% endif %}
    CASE
      {% if job.from_scores %}
      WHEN r.in_item IS NULL THEN 'has no candidate (-c candidate=)'
      {{ probe_sql.check_score() }}
      {% else %}
      {{ probe_sql.check_rank(job, false) }}
      {% for metric in job.needs_every_rank[:1] %}
      WHEN r.written_rank IS NULL THEN {{ probe_sql.literal('has no rank, and ' ~ metric.name ~ ' has no value for a miss') }}
      {% endfor %}
      {% endif %}
      {% if job.reads_triples %}
      WHEN r.in_head IS NULL OR r.in_relation IS NULL OR r.in_tail IS NULL
        THEN {{ probe_sql.message('has an incomplete triple ({}, {}, {})', ['r.in_head', 'r.in_relation', 'r.in_tail']) }}
      {% endif %}
      {% if job.reads_side %}
      WHEN {{ probe_sql.unless(tail ~ ' OR ' ~ head) }}
        THEN {{ probe_sql.message('has side "{}", which is not head, tail, h or t (-c side=)', ['r.in_side']) }}
      {% elif job.needs_target %}
      WHEN r.in_item IS NULL THEN 'has no item (-c item=)'
      {% endif %}
      {% if job.unit_keys and job.identified and not job.reads_triples %}
      WHEN r.in_query IS NULL THEN 'has no query (-c query=)'
      {% endif %}
      {{ probe_sql.check_properties(job) }}
    END AS problem,
  FROM (
    SELECT
      {{ probe_sql.read_properties(job, table) }}
      {% if (job.per_query or job.unit_keys) and job.identified %}
      {{ probe_sql.prediction_id(job, columns) }} AS in_query,
      {% endif %}
      {% if job.reads_triples %}
      {{ probe_sql.read_triple(job, columns) }}
      {% endif %}
      {% if job.reads_side %}
      {{ probe_sql.as_id(columns.side) if 'side' in columns else probe_sql.literal(job.side) }} AS in_side,
      {% elif job.needs_target %}
      {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
      {% endif %}
      {% if job.from_scores %}
      {{ probe_sql.as_id(columns.candidate, job.integer.item) }} AS in_item,
      {% endif %}
      {% set order = 'score' if job.from_scores else 'rank' %}
      {{ probe_sql.as_number(columns[order]) }} AS in_{{ order }},
      {{ probe_sql.as_written(columns[order]) }} AS written_{{ order }},
    {{ probe_sql.from_filtered(job, table, probe_sql.prediction_id(job, columns) if job.identified else none) }}
  ) AS r
  {% endfor %}
),
{% endmacro %}

{% macro read_triple(job, columns) %}
      {{ probe_sql.as_id(columns.head, job.integer.item) }} AS in_head,
      {{ probe_sql.as_id(columns.relation, job.integer.relation) }} AS in_relation,
      {{ probe_sql.as_id(columns.tail, job.integer.item) }} AS in_tail,
{% endmacro %}

{# The query column, else the triple and its side. #}
{% macro prediction_id(job, columns) %}
  {% if 'query' in columns %}{{ return(probe_sql.as_id(columns.query, job.integer.query)) }}{% endif %}
  {% set triple = probe_sql.as_key([columns.head, columns.relation, columns.tail]) %}
  {% if 'side' not in columns and not job.side %}{{ return(triple) }}{% endif %}
  {% set side = probe_sql.as_id(columns.side) if 'side' in columns else probe_sql.literal(job.side) %}
  {{ return("%s || ' | ' || CASE LOWER(%s) WHEN 't' THEN 'tail' WHEN 'h' THEN 'head' ELSE LOWER(%s) END" | format(triple, side, side)) }}
{% endmacro %}
