{# The share of queries whose list is empty or missing. Lower is better.
   Needs: lists; --requests, or another input that shows the empty ones #}
{% macro zero_results() %}
  {{ return(probe_sql.define_metric('zero_results', none, probe_sql.shows_nothing(), needs=[], lower_is_better=true)) }}
{% endmacro %}
