{# How surprising the top k is, in bits: rarely seen items count for more.
   Needs: lists; --popularity #}
{% macro novelty(k=none) %}
  {{ return(probe_sql.mean_of_shown('novelty', k, probe_sql.ratio(
    probe_sql.ln(probe_sql.ratio('s.all_popularity + s.catalogue', 's.popularity + 1')), probe_sql.ln(2)))) }}
{% endmacro %}
