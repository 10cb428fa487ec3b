{#
  A metric is a name and two aggregates over the rows of one query. Its value is
  Σ weight · numerator / Σ weight · denominator over queries. A NULL aggregate counts as 0.

    parameters       each name, as (value, default)
    over             'hits' (lists/hits.sql, aliased h), or 'shown' (items/shown.sql, aliased s)
    above            more columns of `hits`: each sums its expression, on t, over the judged items shown higher
    ungraded         a cheaper numerator, for when every grade is known to be 0 or 1
    max_grade        a higher grade is refused
    refuses_misses   it needs the rank of every answer
    lower_is_better  for comparisons
    bounded          it lies between 0 and 1, for the monitor's band
    exponential      its value is e to the power of the ratio
#}
{% macro define_metric(name, k, numerator, denominator=none, parameters={}, over='hits', above={},
  ungraded=none, max_grade=none, refuses_misses=false, lower_is_better=false, bounded=true, exponential=false) %}
  {% do probe_sql.check_choice(name ~ ': over', over, ['hits', 'shown']) %}
  {{ return({
    'name': probe_sql.metric_name(name, k, parameters), 'k': k, 'over': over,
    'numerator': numerator | trim, 'denominator': denominator, 'above': above, 'ungraded': ungraded, 'max_grade': max_grade,
    'refuses_misses': refuses_misses, 'lower_is_better': lower_is_better, 'unbounded': not bounded, 'exponential': exponential,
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
