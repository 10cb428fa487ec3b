{# The adjusted mean rank index: 1 when every answer is first, 0 for a random order.
   Needs: --ranks or --scores, with no miss; the number of candidates #}
{% macro amri() %}
  {% set by_chance = probe_sql.ratio('MIN(h.candidates) + 1', 2) %}
  {{ return(probe_sql.define_metric('amri', none, by_chance ~ ' - MIN(h.position)', by_chance ~ ' - 1', refuses_misses=true)) }}
{% endmacro %}
