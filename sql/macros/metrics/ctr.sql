{# The click-through rate: clicks over items shown, in the top k of all lists together.
   Needs: lists #}
{% macro ctr(k=none) %}
  {{ return(probe_sql.define_metric('ctr', k, probe_sql.hit_count(k), denominator=probe_sql.items_shown(), needs=[])) }}
{% endmacro %}
