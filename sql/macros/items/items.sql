{# `items`: what --items says about each item, as far as the metrics need it. #}
{% macro item_rows(job) %}
  {% set columns = job.catalogue.columns %}
  {% set aged = 'age' in job.attributes or 'published' in job.attributes %}
item_rows {{ probe_sql.scan_as([job.catalogue]) }} (
  SELECT
    {{ probe_sql.as_id(columns.item, job.integer.item) }} AS in_item,
    {% if 'age' in job.attributes %}
    {{ probe_sql.as_number(columns.age) }} AS in_age,
    {{ probe_sql.as_written(columns.age) }} AS written_age,
    {% elif aged %}
    {{ probe_sql.ratio(probe_sql.number(job.as_of) ~ ' - ' ~ probe_sql.as_seconds(columns.published), 86400) }} AS in_age,
    {{ probe_sql.as_written(columns.published) }} AS written_age,
    {% endif %}
    {% for role in ['parent', 'category'] if role in job.attributes %}
    {{ probe_sql.as_id(columns[role], job.integer.item if role == 'parent' else columns[role].type == 'integer') }} AS in_{{ role }},
    {% endfor %}
    {% if 'embedding' in job.attributes %}
    {{ probe_sql.spell('vector', probe_sql.as_given(columns.embedding)) }} AS in_embedding,
    {% endif %}
  FROM {{ job.catalogue['from'] }}
),
{% endmacro %}

{% macro item_steps(job) %}
  {% set aged = 'age' in job.attributes or 'published' in job.attributes %}
  {% set age = 'CASE WHEN r.in_age < 0 THEN 0 ELSE r.in_age END' %}
  {% set size = 'NULLIF(%s, 0)' | format(probe_sql.spell('vector_size', 'r.in_embedding')) %}
  {% if job.attributes %}
items AS (
  SELECT
    r.in_item AS item_id,
    {% if aged %}
    -- An item published after --as-of is as fresh as can be.
    CASE WHEN r.in_age IS NOT NULL THEN 1 - COALESCE({{ probe_sql.ratio(age, 'MAX(%s) OVER ()' | format(age)) }}, 0) END AS freshness,
    {% endif %}
    {% for role in ['parent', 'category', 'embedding'] if role in job.attributes %}
    r.in_{{ role }} AS {{ role }},
    {% endfor %}
    {% if 'embedding' in job.attributes %}
    NULLIF(SQRT({{ probe_sql.double(probe_sql.spell('dot', 'r.in_embedding', 'r.in_embedding')) }}), 0) AS norm,
    {% endif %}
  FROM item_rows AS r
),
  {% endif %}
  {% if 'parent' in job.attributes %}
{{ probe_sql.lineage() }}
  {% endif %}
item_checks AS (
  SELECT
    COUNT(*) AS items,
    MIN(r.in_item) AS example_item,
    {{ probe_sql.literal(job.catalogue.label ~ ': ') }} || COALESCE(
      MIN(CASE
        WHEN r.in_item IS NULL THEN 'a row has no item (-c item=).'
        {% if aged %}
        WHEN r.written_age IS NOT NULL AND {{ probe_sql.outside('r.in_age', 0 if 'age' in job.attributes else -probe_sql.largest(), probe_sql.largest()) }}
          THEN {{ probe_sql.message('item {} has "{}", which is not ' ~ ('an age in days (-c age=).' if 'age' in job.attributes else 'a time (-c published=).'),
            ['r.in_item', 'r.written_age']) }}
        {% endif %}
        {% if job.attributes %}
        WHEN r.copies > 1 THEN {{ probe_sql.message('item {} has more than one row.', ['r.in_item']) }}
        {% endif %}
      END),
      CASE
        WHEN COUNT(*) = 0 THEN 'no rows.'
        {% if 'embedding' in job.attributes %}
        WHEN MIN(r.size) <> MAX(r.size)
          THEN {{ probe_sql.message('some embeddings have {} numbers, and some {}.', ['MIN(r.size)', 'MAX(r.size)']) }}
        WHEN MAX(r.unusable) = 1 THEN 'an embedding holds something that is not a finite number.'
        {% endif %}
      END
    ) AS problem,
  FROM (
    SELECT
      r.in_item AS in_item,
      COUNT(*) AS copies,
      {% if aged %}
      MIN(r.in_age) AS in_age, MIN(r.written_age) AS written_age,
      {% endif %}
      {% if 'embedding' in job.attributes %}
      MIN({{ size }}) AS size,
      MAX({{ probe_sql.flag(size ~ ' IS NOT NULL AND ' ~ probe_sql.outside(probe_sql.spell('dot', 'r.in_embedding', 'r.in_embedding'), 0, '1e300')) }}) AS unusable,
      {% endif %}
    FROM item_rows AS r
    GROUP BY r.in_item
  ) AS r
),
{% endmacro %}

{% macro cosine(first, second) %}
  {% set embeddings = first ~ '.embedding', second ~ '.embedding' %}
  {% set value = probe_sql.ratio(probe_sql.spell('dot', *embeddings), '%s.norm * %s.norm' | format(first, second)) %}
  {{ return('CASE WHEN %s = %s THEN %s END' | format(
    probe_sql.spell('vector_size', embeddings[0]), probe_sql.spell('vector_size', embeddings[1]), value)) }}
{% endmacro %}
