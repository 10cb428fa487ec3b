{#
  On lists each relevant item is a prediction, filtered as in the paper: the query's other
  relevant items are taken out of its rank and out of its candidates.
#}
{% macro list_predictions(job) %}
  {% set source, by_popularity = job.lookups.candidates_from, 'popularity' in job.lookups.weighted_by %}
  {% set catalogue = 'COALESCE(q.candidates, h.relevant_count)' if source == 'column' else probe_sql.catalogue_size(job, source) %}
  {% set columns = job.key.group + job.key.unit + ['item_id', 'weight', 'missed', 'position']
    + probe_sql.those({'candidates': source, 'popularity': by_popularity}) %}
  {% call probe_sql.step(job, 'predictions', 'Each relevant item, at its filtered rank. One that was missed is put just past the list.', columns) %}
  SELECT
    {{ probe_sql.carry('q', job.key.group + job.key.unit) }}
    h.item_id AS item_id,
    {{ 'q.weight' if 'weight' in job.key.amounts else probe_sql.double(1) }} AS weight,
    {% if by_popularity %}
    p.popularity AS popularity,
    {% endif %}
    {% if source %}
    {{ catalogue }} - h.relevant_count + 1 AS candidates,
    {% endif %}
    CASE WHEN h.position IS NULL THEN 1 ELSE 0 END AS missed,
    COALESCE(h.position - h.hit_number, {{ probe_sql.double('h.last_position') }} - COUNT(h.position) {{ probe_sql.over('h', job.key.list) }}) + 1 AS position
  FROM hits AS h
  JOIN queries AS q ON {{ probe_sql.same('q', 'h', job.key.list + job.key.buckets) }}
    {% if by_popularity %}
  LEFT JOIN item_popularity AS p ON p.item_id = h.item_id
    {% endif %}
  {{ probe_sql.catalogue_join(job, source) }}
  WHERE h.relevant AND q.counted = 1
  {% endcall %}
  {% do probe_sql.check_predictions(job) if job.checks %}
{% endmacro %}
