{# How surprising the top k is, in bits: rarely seen items count for more.
   Needs: lists; --popularity #}
{% macro novelty(k=none) %}
  {% set surprise = probe_sql.log2('(s.all_popularity + s.catalogue) / (s.popularity + 1)') %}
  {{ return(probe_sql.mean_of_shown('novelty', k, surprise, needs=['popularity', 'catalogue'])) }}
{% endmacro %}
