{# Pieces that metrics are made of. #}

{% macro within(k, position='h.position') %}
  {{ return(position ~ (' <= ' ~ k if k else ' IS NOT NULL')) }}
{% endmacro %}

{# A relevant item that the list shows within the cutoff. #}
{% macro is_hit(k) %}{{ return('h.relevant AND ' ~ probe_sql.within(k)) }}{% endmacro %}

{% macro hit_count(k) %}{{ return('COUNT(CASE WHEN %s THEN 1 END)' | format(probe_sql.is_hit(k))) }}{% endmacro %}

{% macro relevant_items() %}{{ return('COUNT(CASE WHEN h.relevant THEN 1 END)') }}{% endmacro %}

{# Where a formula needs k and there is no cutoff, it is the list's last position. #}
{% macro cutoff(k) %}{{ return(k or 'MAX(h.last_position)') }}{% endmacro %}

{# What a count or a sum over the hits is divided by. #}
{% macro divisor(metric, name, choices, k) %}
  {% do probe_sql.check_choice(metric ~ ': divisor', name, choices) %}
  {{ return({
    'k': probe_sql.cutoff(k),
    'relevant': probe_sql.relevant_items(),
    'min': probe_sql.smaller(probe_sql.relevant_items(), probe_sql.cutoff(k)),
    'shown': probe_sql.smaller('MAX(h.last_position)', probe_sql.cutoff(k)),
  }[name]) }}
{% endmacro %}

{# The mean over the items shown in the top k. A list with none is left out. #}
{% macro mean_of_shown(name, k, value, bounded=false) %}
  {% set shown = 'COUNT(CASE WHEN %s THEN 1 END)' | format(probe_sql.within(k, 's.position')) %}
  {{ return(probe_sql.define_metric(name, k, over='shown', bounded=bounded,
    numerator=probe_sql.ratio('SUM(CASE WHEN %s THEN %s END)' | format(probe_sql.within(k, 's.position'), value), shown),
    denominator=probe_sql.flag(shown ~ ' > 0'))) }}
{% endmacro %}

{# An underflow is an error on PostgreSQL. #}
{% macro exp(power) %}{{ return('CASE WHEN %s < -300 THEN 0 ELSE EXP(%s) END' | format(power, power)) }}{% endmacro %}

{# 1 for a relevant item; less for its relatives, or for an item close to it in meaning. #}
{% macro soft_metric(name, k, decay, threshold, divisor) %}
  {% do probe_sql.check_range(name ~ ': decay', decay, 0, 1) %}
  {% do probe_sql.check_range(name ~ ': threshold', threshold, 0, 1) %}
  {% set by_steps = 'CASE WHEN s.steps = 0 THEN 1 ELSE COALESCE(POWER(%s, s.steps), 0) END' | format(probe_sql.double(probe_sql.number(decay))) %}
  {# A cosine that is the threshold but for rounding reaches it. #}
  {% set credit = 'CASE WHEN s.similarity >= %s - 1e-12 AND s.similarity > %s THEN s.similarity ELSE %s END' | format(
    probe_sql.number(threshold), by_steps, by_steps) %}
  {{ return(probe_sql.define_metric(name, k, over='shown', parameters={'decay': (decay, 0.5), 'threshold': (threshold, 0.8)},
    numerator='MAX(CASE WHEN %s THEN %s END)' | format(probe_sql.within(k, 's.position'), probe_sql.ratio(credit, divisor)))) }}
{% endmacro %}

{% macro metric_aggregates(job, over) %}
    {% for metric in job.aggregates if metric.over == over %}
    -- {{ metric.name }}
    {% for part in ['numerator', 'denominator'] if metric[part] %}
    {{ metric[part] }} AS {{ part }}_{{ metric.no }},
    {% endfor %}
    {% endfor %}
{% endmacro %}
