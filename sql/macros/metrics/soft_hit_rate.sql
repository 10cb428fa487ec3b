{# The best credit in the top k, where a relative or a near neighbour of a relevant item earns part.
   Needs: lists; --items with parent or embedding #}
{% macro soft_hit_rate(k=none, decay=0.5, threshold=0.8) %}
  {{ return(probe_sql.soft_metric('soft_hit_rate', k, decay, threshold, 1)) }}
{% endmacro %}
