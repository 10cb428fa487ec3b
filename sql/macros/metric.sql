{#
  A metric is a name and two aggregates over the `hits` of one query, aliased h. Its value is
  Σ weight · numerator / Σ weight · denominator over queries. A NULL aggregate counts as 0.
  `parameters` maps each name to (value, default).
#}
{% macro define_metric(name, k, numerator, denominator=none, parameters={}, max_grade=none) %}
  {{ return({
    'name': probe_sql.metric_name(name, k, parameters),
    'k': k,
    'numerator': numerator | trim,
    'denominator': denominator,
    'max_grade': max_grade,
  }) }}
{% endmacro %}

{% macro metric_name(name, k, parameters, shown=[]) %}
  {% if k is not none and (k is not integer or not 1 <= k <= 1000000000) %}
    {{ probe_sql.refuse(name ~ ': the cutoff is a whole number from 1 to 1,000,000,000, not ' ~ k ~ '.') }}
  {% endif %}
  {% set written = [] %}
  {% for key in shown + parameters | reject('in', shown) | sort %}
    {% set value, default = parameters[key] %}
    {% if key in shown or value != default %}
      {% set whole = value is number and value is not boolean and value == value | int %}
      {% do written.append(key ~ '=' ~ (value | int if whole else value) | lower) %}
    {% endif %}
  {% endfor %}
  {{ return(name ~ ('(' ~ written | join(',') ~ ')' if written else '') ~ ('@' ~ k if k else '')) }}
{% endmacro %}

{% macro check_choice(what, value, choices) %}
  {% if value not in choices %}
    {{ probe_sql.refuse(what ~ ' is one of ' ~ choices | reject('none') | map('lower') | join(', ') ~ ', not "' ~ value ~ '".') }}
  {% endif %}
{% endmacro %}

{% macro check_range(what, value, low, high) %}
  {% if value is not number or value is boolean or not low <= value <= high %}
    {{ probe_sql.refuse(what ~ ' is a number from ' ~ low ~ ' to ' ~ high ~ ', not "' ~ value ~ '".') }}
  {% endif %}
{% endmacro %}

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

{% macro metric_aggregates(job) %}
    {% for metric in job.aggregates %}
    -- {{ metric.name }}
    {{ metric.numerator }} AS numerator_{{ metric.no }},
    {% if metric.denominator %}
    {{ metric.denominator }} AS denominator_{{ metric.no }},
    {% endif %}
    {% endfor %}
{% endmacro %}
