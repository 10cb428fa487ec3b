{# Rank-biased precision, for a reader who goes on to the next item with probability p. #}
{% macro rbp(k=none, p=0.8) %}
  {% do probe_sql.check_range('rbp: p', p, 0.001, 0.999) %}
  {% set goes_on = probe_sql.double(probe_sql.number(p)) %}
  {% set log_of_reaching %}(h.position - 1) * {{ probe_sql.ln(goes_on) }}{% endset %}
  {% set utility %}
    (1 - {{ goes_on }}) * SUM(CASE WHEN {{ probe_sql.is_hit(k) }} THEN {{ probe_sql.exp(log_of_reaching) }} END)
  {% endset %}
  {{ return(probe_sql.define_metric('rbp', k, utility, parameters={'p': (p, 0.8)}, needs=[])) }}
{% endmacro %}
