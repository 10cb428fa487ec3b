{# The share of the items shown in the top k that have a judgment.
   Needs: lists #}
{% macro judged(k=none) %}
  {% set is_shown = probe_sql.within(k, 's.position') %}
  {% set share %}
    {{ probe_sql.count_of(is_shown ~ ' AND s.grade IS NOT NULL') }} / NULLIF(COUNT(CASE WHEN {{ is_shown }} THEN 1 END), 0)
  {% endset %}
  {{ return(probe_sql.define_metric('judged', k, share, over='shown', needs=['grade'])) }}
{% endmacro %}
