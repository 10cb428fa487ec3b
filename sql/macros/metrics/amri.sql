{# The adjusted mean rank index: 1 when every answer is first, 0 for a random order.
   Needs: --ranks or --scores, with no miss; the number of candidates #}
{% macro amri() %}
  {% set better_than_chance %}(MIN(h.candidates) + 1) / 2 - MIN(h.position){% endset %}
  {% set at_best %}(MIN(h.candidates) + 1) / 2 - 1{% endset %}
  {{ return(probe_sql.define_metric('amri', none, better_than_chance, at_best, needs=['candidates'], refuses_misses=true)) }}
{% endmacro %}
