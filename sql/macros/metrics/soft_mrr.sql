{# The best credit over its position, where a relative or a near neighbour of a relevant item earns part.
   Needs: lists; --items with parent or embedding #}
{% macro soft_mrr(k=none, decay=0.5, threshold=0.8) %}
  {{ return(probe_sql.soft_metric('soft_mrr', k, decay, threshold, 's.position')) }}
{% endmacro %}
