{# Where the catalogue is a table, an item that it lacks covers none of it. #}
{% macro coverage_totals(job) %}
  {% set size, cutoffs = probe_sql.catalogue_size(job, job.size_from), [] %}
  {% for metric in job.coverages %}{% do cutoffs.append([metric.no, metric.k or probe_sql.largest()]) %}{% endfor %}
  {% set catalogue = {'items': 'SELECT DISTINCT r.in_item AS item_id FROM item_rows AS r', 'popularity': 'SELECT p.item_id AS item_id FROM item_popularity AS p'}.get(job.size_from) %}
  {% set covered = 'COUNT(DISTINCT %s.item_id)' | format('i' if catalogue else 's') %}
coverage_totals AS (
  SELECT
    {{ probe_sql.carry('q', job.carried_keys) }}
    c.metric_no AS metric_no,
    {{ covered }} AS numerator,
    MIN({{ size.sql }}) AS denominator,
    CASE
      WHEN {{ covered }} > MIN({{ size.sql }})
        THEN {{ probe_sql.message('the lists show {} items, which is more than --candidates.', [covered]) }}
      {% if catalogue and not job.allow_unmatched %}
      WHEN {{ covered }} = 0 AND COUNT(*) >= 20
        THEN {{ probe_sql.message('no item shown, such as "{}", is in --' ~ job.size_from ~ '. Spell them alike, or add --allow-unmatched.', ['MIN(s.item_id)']) }}
      {% endif %}
    END AS problem,
  FROM top_items AS s
  JOIN queries AS q ON {{ probe_sql.same('q', 's', job.list_keys) }}
  {{ 'LEFT JOIN (%s) AS i ON i.item_id = s.item_id' | format(catalogue) if catalogue else '' }}
  CROSS JOIN (
  {{ probe_sql.constant_rows(['metric_no', 'cutoff'], cutoffs) }}
  ) AS c
  {{ size.join }}
  WHERE q.counted = 1 AND s.position <= c.cutoff
  {{ probe_sql.group_by('q', job.carried_keys) ~ ', ' if job.carried_keys else 'GROUP BY ' }}c.metric_no
),
{% endmacro %}
