{# Where the catalogue is a table, an item that it lacks covers none of it. #}
{% macro coverage_totals(job) %}
  {% set source, cutoffs = job.lookups.size_from, [] %}
  {% for metric in job.over.catalogue %}{% do cutoffs.append([metric.no, metric.k or probe_sql.largest()]) %}{% endfor %}
  {% set covered %}COUNT(DISTINCT {{ 's' if source == 'option' else 'i' }}.item_id){% endset %}
  {% set size %}MIN({{ probe_sql.catalogue_size(job, source) }}){% endset %}
  {% set is_apart = job.lists.reads_twice and job.needs.views[1:] %}
  {% set lists, keys = 'counted_lists' if is_apart else 'queries', job.summary.total + job.key.group %}
  {% do probe_sql.counted_lists(job) if is_apart %}
  {% call probe_sql.step(job, 'coverage_totals', 'How many items of the catalogue are in some top k.') %}
  SELECT
    {{ probe_sql.carry('q', keys) }}
    c.metric_no AS metric_no,
    {{ covered }} AS numerator,
    {{ size }} AS denominator{{ probe_sql.evidence(probe_sql.coverage_evidence(job, covered, size)) if job.checks }}
  FROM top_items AS s
  JOIN {{ probe_sql.twice(job, lists, ['query_id', 'counted']) if job.summary.total else lists }} AS q ON {{ probe_sql.same('q', 's', job.key.list) }}
    {% if source == 'items' %}
  LEFT JOIN (SELECT DISTINCT r.item_id AS item_id FROM item_rows AS r) AS i ON i.item_id = s.item_id
    {% elif source == 'popularity' %}
  LEFT JOIN {{ probe_sql.by_item('item_popularity') }} AS i ON i.item_id = s.item_id
    {% endif %}
  CROSS JOIN (
  {{ probe_sql.constant_rows(['metric_no', 'cutoff'], cutoffs) | indent(2) }}
  ) AS c
  {{ probe_sql.catalogue_join(job, source) }}
  WHERE q.counted > 0 AND s.position <= c.cutoff
  GROUP BY {{ probe_sql.columns_of('q', keys) }}{{ ', ' if keys }}c.metric_no
  {% endcall %}
{% endmacro %}

{# `queries` without the metrics of the whole top, which the engine would compute again. #}
{% macro counted_lists(job) %}
  {% set columns -%}
    {{ probe_sql.list_beside(job) }}{{ probe_sql.carry('s', probe_sql.those({'relevant_items': job.lists.only_relevant})) }}
    {{ 'l.problem AS list_problem' if job.options.max_bad }}
  {%- endset %}
  {% call probe_sql.step(job, 'judged_lists', 'Each list, and whether it is judged.') %}
  SELECT {{ columns.strip().rstrip(',') }}
  {{ probe_sql.lists_joined(job, 'query_scores') }}
  {% endcall %}
  {% call probe_sql.step(job, 'counted_lists', 'Whether it counts.') %}
  {{ probe_sql.counted(job, 'judged_lists', []) }}
  {% endcall %}
{% endmacro %}
