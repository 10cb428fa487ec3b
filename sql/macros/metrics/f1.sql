{# The harmonic mean of precision and recall.
   Needs: lists, or a cutoff #}
{% macro f1(k=none) %}
  {{ return(probe_sql.define_metric('f1', k,
    probe_sql.ratio('2 * ' ~ probe_sql.hit_count(k), probe_sql.cutoff(k) ~ ' + ' ~ probe_sql.relevant_items()))) }}
{% endmacro %}
