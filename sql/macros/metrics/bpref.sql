{# How seldom items judged not relevant outrank relevant ones. Unjudged items play no part.
   Needs: lists, and items judged not relevant #}
{% macro bpref() %}
  {% set preference %}
    SUM(CASE WHEN {{ probe_sql.is_hit(none) }} THEN 1 - COALESCE(
      {{ probe_sql.smaller('h.nonrelevant_above', 'h.relevant_count') }}
        / NULLIF({{ probe_sql.smaller('h.nonrelevant_count', 'h.relevant_count') }}, 0), 0
    ) END) / NULLIF(MAX(h.relevant_count), 0)
  {% endset %}
  {{ return(probe_sql.define_metric('bpref', none, preference, needs=['nonrelevant_above', 'nonrelevant_count', 'relevant_count'])) }}
{% endmacro %}
