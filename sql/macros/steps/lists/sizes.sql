{#
  The parts of a metric that are facts of the list, and no aggregates over its judged items. So every query has
  them, even one with no rows. Each is given to define_metric as a whole numerator or denominator.
#}

{# The positions of the top k that hold an item. #}
{% macro items_shown() %}{{ return({'of_list': 'size'}) }}{% endmacro %}

{# 1 for a list that is empty or missing, else 0. #}
{% macro shows_nothing() %}{{ return({'of_list': 'emptiness'}) }}{% endmacro %}

{# Those parts, as columns of `answers`. #}
{% macro list_parts(job) %}
  {% for metric in job.aggregates %}
    {% for part, fact in metric.of_list.items() %}
      {% if fact == 'size' %}
    COALESCE({{ 'n' if job.lists.sorted else 'l' }}.{{ probe_sql.size_name(metric.k) }}, 0) AS {{ part }}_{{ metric.no }},
      {% else %}
    CASE WHEN l.item_rows > 0 THEN 0 ELSE 1 END AS {{ part }}_{{ metric.no }},
      {% endif %}
    {% endfor %}
  {% endfor %}
{% endmacro %}

{% macro size_name(k) %}items_shown{% if k %}_{{ k }}{% endif %}{% endmacro %}

{# A column of a row r that shows an item within k. An array's padding is none. #}
{% macro if_shown(job, column, k=none) -%}
  {%- set padded = [] -%}
  {%- for table in job.sources if probe_sql.may_be_padded(table) %}{% do padded.append(table) %}{% endfor -%}
  {%- set conditions = probe_sql.those({'r.position <= ' ~ k: k, 'r.item_id <> ' ~ (-1 if 'item' in job.key.integer else "'-1'"): padded}) -%}
  {% if conditions %}CASE WHEN {{ conditions | join(' AND ') }} THEN r.{{ column }} END{% else %}r.{{ column }}{% endif %}
{%- endmacro %}

{#
  By name, the counts over a list's rows r that `lists` has for them. They ride on its pass over the rankings.
  The checks' pass takes a list a block of positions at a time, in which bits tell the positions apart; the blocks' counts add up.
#}
{% macro list_counts(job) %}
  {% set counts = {} %}
  {% for k in job.needs.sizes if not job.lists.sorted %}
    {% set position = probe_sql.if_shown(job, 'position', k) %}
    {% do counts.update({probe_sql.size_name(k): probe_sql.spell('positions_in_block', position) if job.checks else 'COUNT(DISTINCT ' ~ position ~ ')'}) %}
  {% endfor %}
  {% if job.needs.emptiness %}{% do counts.update(item_rows='COUNT(' ~ probe_sql.if_shown(job, 'item_id') ~ ')') %}{% endif %}
  {% if probe_sql.doubts_empty_lists(job) and job.conditions.removes_items %}{% do counts.update(logged_rows='COUNT(r.logged_item)') %}{% endif %}
  {{ return(counts) }}
{% endmacro %}

{# An aggregate for `list_lengths`. A sort places each item once; beside it, a run of ranks keeps its own positions. #}
{% macro sorted_size(job, k) -%}
  {%- if job.options.page_size %}{{ return('COUNT(CASE WHEN ' ~ probe_sql.sorted_position(job, 'r') ~ ' <= ' ~ k ~ ' THEN 1 END)' if k else 'COUNT(*)') }}{% endif -%}
  {%- set items %}COUNT(DISTINCT {{ probe_sql.if_shown(job, 'item_id') }}){% endset -%}
  {%- set size = probe_sql.smaller(k, items) if k else items -%}
  {% if job.lists.keeps_gaps %}CASE WHEN COUNT(r.position) > 0 THEN COUNT(DISTINCT {{ probe_sql.if_shown(job, 'position', k) }}) ELSE {{ size }} END{% else %}{{ size }}{% endif %}
{%- endmacro %}
