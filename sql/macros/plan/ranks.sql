{#
  What is particular to --ranks and --scores:
    reads_side, reads_triples   the question that a prediction answers is needed; or only its triple
    reads_item     the target is looked up, and is no end of a triple
    identified     every prediction has an id: its query, or its triple
#}
{% macro plan_ranks(job) %}
  {% set lookups, sources, side, triple = job.lookups, job.sources, job.options.side, ['head', 'relation', 'tail'] %}
  {% set looks_up_target = 'popularity' in lookups.weighted_by + [lookups.bucket_by] %}
  {% set reads_side = lookups.candidates_from == 'graph' or lookups.degrees or job.shape == 'scores' or job.select == 'consistency'
    or (looks_up_target and not probe_sql.any_has(sources, 'item') and probe_sql.any_has(sources, 'head')) %}
  {% if reads_side or lookups.is_closed %}{% do probe_sql.require(sources, triple) %}{% endif %}
  {% if looks_up_target and not reads_side %}{% do probe_sql.require(sources, ['item'], ' to look up in --popularity') %}{% endif %}
  {% for table in probe_sql.having(sources, 'side') if side %}
    {{ probe_sql.refuse(table.label ~ ' has a side column, and --side is for ranks without one. To keep one side, filter with --where.') }}
  {% endfor %}
  {% for table in probe_sql.lacking(sources, 'side') if reads_side and not side %}
    {{ probe_sql.refuse(table.label ~ ': no side column says whether the head or the tail was predicted. Name it with -c side=COLUMN, or give --side tail or --side head.') }}
  {% endfor %}

  {% set unidentified = [] %}
  {% for table in probe_sql.lacking(sources, 'query') if triple | reject('in', table.columns) | list %}{% do unidentified.append(table) %}{% endfor %}
  {% if job.select == 'comparison' and not job.statistics.reads_unit %}
    {% do probe_sql.require(unidentified, ['query'], ' by which to pair the runs, and no unit (-c unit=)') %}
  {% endif %}
  {% if job.filters.sample is not none %}{% do probe_sql.require(unidentified, ['query'], ' to choose the --sample by') %}{% endif %}
  {{ return({
    'reads_side': reads_side, 'reads_triples': reads_side or lookups.is_closed,
    'reads_item': looks_up_target and not reads_side, 'identified': not unidentified,
  }) }}
{% endmacro %}
