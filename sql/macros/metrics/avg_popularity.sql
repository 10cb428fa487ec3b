{# The mean popularity of the top k.
   Needs: lists; --popularity #}
{% macro avg_popularity(k=none) %}
  {{ return(probe_sql.mean_of_shown('avg_popularity', k, 's.popularity', needs=['popularity'])) }}
{% endmacro %}
