{# The mean rank of the true answers. Lower is better.
   Needs: --ranks or --scores, with no miss #}
{% macro mean_rank() %}
  {{ return(probe_sql.define_metric('mean_rank', none, 'MIN(h.position)',
    needs=[], refuses_misses=true, lower_is_better=true, bounded=false)) }}
{% endmacro %}
