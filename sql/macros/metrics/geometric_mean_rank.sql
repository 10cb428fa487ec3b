{# The geometric mean rank of the true answers. Lower is better.
   Needs: --ranks or --scores, with no miss #}
{% macro geometric_mean_rank() %}
  {{ return(probe_sql.define_metric('geometric_mean_rank', none, probe_sql.ln('MIN(h.position)'), exponential=true,
    needs=[], refuses_misses=true, lower_is_better=true, bounded=false)) }}
{% endmacro %}
