{# How seldom items judged not relevant outrank relevant ones. Unjudged items play no part.
   Needs: lists, and items judged not relevant #}
{% macro bpref() %}
  {% set outranked = probe_sql.ratio(
    probe_sql.smaller('h.nonrelevant_above', 'h.relevant_count'), probe_sql.smaller('h.nonrelevant_count', 'h.relevant_count')) %}
  {{ return(probe_sql.define_metric('bpref', none, probe_sql.ratio(
    'SUM(CASE WHEN %s THEN 1 - COALESCE(%s, 0) END)' | format(probe_sql.is_hit(none), outranked), probe_sql.relevant_items()))) }}
{% endmacro %}
