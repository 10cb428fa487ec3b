{# The harmonic mean of precision and recall.
   Needs: lists, or a cutoff #}
{% macro f1(k=none) %}
  {% set harmonic_mean %}
    2 * {{ probe_sql.hit_count(k) }} / NULLIF({{ probe_sql.cutoff(k) }} + {{ probe_sql.relevant_items() }}, 0)
  {% endset %}
  {{ return(probe_sql.define_metric('f1', k, harmonic_mean, needs=probe_sql.needs_of_divisor('k', k))) }}
{% endmacro %}
