{# Pieces that metrics are made of. The counts are doubles, so that they can be divided. #}

{% macro within(k, position='h.position') -%}
  {{ position }} {% if k %}<= {{ k }}{% else %}IS NOT NULL{% endif %}
{%- endmacro %}

{# A relevant item that the list shows within the cutoff. #}
{% macro is_hit(k) -%}
  h.relevant AND {{ probe_sql.within(k) }}
{%- endmacro %}

{% macro first_hit(k) -%}
  MIN(CASE WHEN {{ probe_sql.is_hit(k) }} THEN h.position END)
{%- endmacro %}

{% macro count_of(condition) -%}
  {{ probe_sql.double('COUNT(CASE WHEN ' ~ condition ~ ' THEN 1 END)') }}
{%- endmacro %}

{% macro hit_count(k) %}{{ probe_sql.count_of(probe_sql.is_hit(k)) }}{% endmacro %}

{% macro relevant_items() -%}
  COUNT(CASE WHEN h.relevant THEN 1 END)
{%- endmacro %}

{# Where a formula needs k and there is no cutoff, it is the list's last position. #}
{% macro cutoff(k) %}{{ k or 'MAX(h.last_position)' }}{% endmacro %}

{# What a count or a sum over the hits is divided by. #}
{% macro divisor(metric, name, choices, k) -%}
  {% do probe_sql.check_choice(metric ~ ': divisor', name, choices) -%}
  {% if name == 'k' %}{{ probe_sql.cutoff(k) }}
  {%- elif name == 'relevant' %}{{ probe_sql.relevant_items() }}
  {%- elif name == 'min' %}{{ probe_sql.smaller(probe_sql.relevant_items(), probe_sql.cutoff(k)) }}
  {%- elif name == 'shown' %}{{ probe_sql.smaller('MAX(h.last_position)', probe_sql.cutoff(k)) }}
  {%- endif %}
{%- endmacro %}

{% macro needs_of_divisor(name, k) %}
  {{ return(['last_position'] if name == 'shown' or (name != 'relevant' and not k) else []) }}
{% endmacro %}

{# The mean of a double over the items shown in the top k. A list with none is left out. #}
{% macro mean_of_shown(name, k, value, needs=none) %}
  {% set is_shown = probe_sql.within(k, 's.position') %}
  {% set numerator %}
    SUM(CASE WHEN {{ is_shown }} THEN {{ value }} END) / NULLIF(COUNT(CASE WHEN {{ is_shown }} THEN 1 END), 0)
  {% endset %}
  {% set denominator %}
    MAX(CASE WHEN {{ is_shown }} THEN 1 ELSE 0 END)
  {% endset %}
  {{ return(probe_sql.define_metric(name, k, numerator, denominator, over='shown', needs=needs, bounded=false)) }}
{% endmacro %}

{# 1 for a relevant item; less for its relatives, or for an item close to it in meaning. #}
{% macro soft_credit(name, decay, threshold) -%}
  {%- do probe_sql.check_range(name ~ ': decay', decay, 0, 1) -%}
  {%- do probe_sql.check_range(name ~ ': threshold', threshold, 0, 1) -%}
  {%- set by_steps -%}
    CASE WHEN s.steps = 0 THEN 1 ELSE COALESCE(POWER({{ probe_sql.double(probe_sql.number(decay)) }}, s.steps), 0) END
  {%- endset -%}
  {#- A cosine that is the threshold but for rounding reaches it. -#}
  CASE
      WHEN s.similarity >= {{ probe_sql.number(threshold) }} - 1e-12 AND s.similarity > {{ by_steps }} THEN s.similarity
      ELSE {{ by_steps }}
    END
{%- endmacro %}
