{# Rank-biased precision, for a reader who goes on to the next item with probability p. #}
{% macro rbp(k=none, p=0.8) %}
  {% do probe_sql.check_range('rbp: p', p, 0.001, 0.999) %}
  {% set reached = probe_sql.exp('(h.position - 1) * ' ~ probe_sql.ln(probe_sql.number(p))) %}
  {{ return(probe_sql.define_metric('rbp', k, parameters={'p': (p, 0.8)},
    numerator='(1 - %s) * SUM(CASE WHEN %s THEN %s END)' | format(probe_sql.number(p), probe_sql.is_hit(k), reached))) }}
{% endmacro %}
