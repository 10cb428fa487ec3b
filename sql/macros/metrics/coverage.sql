{# The share of the catalogue that is in any top k.
   Needs: lists; --items, --popularity or --candidates #}
{% macro coverage(k=none) %}
  {# It is no sum over queries: steps/items/coverage.sql computes it. #}
  {{ return({'name': probe_sql.metric_name('coverage', k, {}), 'k': k, 'over': 'catalogue'}) }}
{% endmacro %}
