{% macro item_steps(job) %}
  {% set attributes = job.lookups.attributes %}
  {% set age = 'CASE WHEN r.age < 0 THEN 0 ELSE r.age END' %}
  {% set derived %}
    {% if 'age' in attributes or 'published' in attributes %}
    -- An item published after --as-of is as fresh as can be.
    CASE WHEN r.age IS NOT NULL THEN 1 - COALESCE({{ age }} / NULLIF(MAX({{ age }}) OVER (), 0), 0) END AS freshness,
    {% endif %}
    {% if 'embedding' in attributes %}
    NULLIF(SQRT({{ probe_sql.double(probe_sql.spell('dot', 'r.embedding', 'r.embedding')) }}), 0) AS norm,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, 'items', 'What --items says about each item, as far as the metrics need it.') %}
  SELECT {{ probe_sql.pick('r', ['item_id'] + attributes | reject('in', ['age', 'published']) | list) }}{{ probe_sql.more(derived) }}
  FROM item_rows AS r
  {% endcall %}
  {% do probe_sql.lineage(job) if 'parent' in attributes %}
{% endmacro %}

{% macro cosine(a, b) -%}
  CASE WHEN {{ probe_sql.spell('vector_size', a ~ '.embedding') }} = {{ probe_sql.spell('vector_size', b ~ '.embedding') }}
        THEN {{ probe_sql.spell('dot', a ~ '.embedding', b ~ '.embedding') }} / NULLIF({{ a }}.norm * {{ b }}.norm, 0)
      END
{%- endmacro %}

{# The catalogue's size, from --candidates ('option'), 'items' or 'popularity'. The last two need the join below. #}
{% macro catalogue_size(job, source) -%}
  {{ 'catalogue.size' if source in ('items', 'popularity') else probe_sql.double(job.options.candidates or 'NULL') }}
{%- endmacro %}

{% macro catalogue_join(job, source) -%}
  {%- if source == 'popularity' -%}
    CROSS JOIN popularity_totals AS catalogue
  {%- elif source == 'items' and job.checks -%}
    {#- The checks have counted the items already. -#}
    CROSS JOIN item_checks AS catalogue
  {%- elif source == 'items' -%}
    CROSS JOIN (SELECT {{ probe_sql.double('COUNT(DISTINCT r.item_id)') }} AS size FROM item_rows AS r) AS catalogue
  {%- endif -%}
{%- endmacro %}
