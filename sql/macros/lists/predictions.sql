{#
  On lists each relevant item is a prediction, filtered as in the paper: the query's other
  relevant items are taken out of its rank and out of its candidates.
#}
{% macro list_predictions(job) %}
  {% set size = probe_sql.catalogue_size(job, job.candidates_from) %}
  {% set catalogue = 'COALESCE(q.candidates, h.relevant_count)' if job.candidates_from == 'column' else size.sql %}
  {% set candidates = catalogue ~ ' - h.relevant_count + 1' %}
  {% set found = 'h.position - h.hit_number + 1' %}
  {% set unshown = 'h.last_position + 1 - COUNT(h.position) ' ~ probe_sql.over('h', job.list_keys) %}
filtered_ranks AS (
  SELECT
    {{ probe_sql.carry('q', job.carried_keys + job.unit_keys) }}
    h.item_id AS item_id,
    {{ 'q.weight' if 'weight' in job.amounts else 1 }} AS weight,
    {{ probe_sql.flag('h.position IS NULL') }} AS missed,
    {{ 'COALESCE(%s, %s)' | format(found, unshown) if 'last_position' in job.uses else found }} AS position,
    {{ candidates if job.needs_candidates else 'NULL' }} AS candidates,
  FROM hits AS h
  JOIN queries AS q ON {{ probe_sql.same('q', 'h', job.list_keys + job.bucket_keys) }}
  {{ size.join }}
  WHERE h.relevant AND q.counted = 1
),
predictions AS (
  SELECT
    {{ probe_sql.carry('f', job.carried_keys + job.unit_keys + ['item_id', 'weight', 'missed']) }}
    {% if job.needs_candidates %}
    {{ probe_sql.double('CASE WHEN f.candidates >= 1 THEN %s END' | format(probe_sql.smaller('f.position', 'f.candidates'))) }} AS position,
    {{ probe_sql.double('CASE WHEN f.candidates >= 1 THEN f.candidates END') }} AS candidates,
    CASE WHEN f.candidates < 1 OR (f.missed = 0 AND f.position > f.candidates)
      THEN {{ probe_sql.message('item {} has filtered rank {} among only {} candidates. Give the size of the catalogue with --candidates.',
        ['f.item_id', probe_sql.bigint('f.position'), probe_sql.bigint('f.candidates')]) }}
    END AS problem,
    {% else %}
    {{ probe_sql.double('f.position') }} AS position,
    {{ probe_sql.text('NULL') }} AS problem,
    {% endif %}
    {% if job.weighted_by.popularity %}
    p.popularity AS popularity,
    {% endif %}
  FROM filtered_ranks AS f
  {% if job.weighted_by.popularity %}
  LEFT JOIN item_popularity AS p ON p.item_id = f.item_id
  {% endif %}
),
{% endmacro %}
