{#
  A metric is a name and two aggregates over the rows of one query. Its value is
  Σ weight · numerator / Σ weight · denominator over queries. A NULL aggregate counts as 0.
  In place of either there may be a fact of the list: see steps/lists/sizes.sql.

    parameters       each name, as (value, default)
    over             'hits' (steps/lists/hits.sql, aliased h), or 'shown' (steps/items/shown.sql, aliased s)
    needs            what it reads of that step beyond the columns that are always there: see plan/needs.sql.
                     Left out, the metric gets all that the input can give.
    min_grade        the lowest grade that is relevant to this metric, in place of --min-grade
    above            more columns of `hits`: each sums its expression, on t, over the judged items shown higher
    ungraded         a cheaper numerator, without ideal_position, for when every grade is known to be 0 or 1
    reweighted       the numerator under --logged, from h.ratio or `first_chance`. Without it the metric is refused there
    max_grade        a higher grade is refused
    refuses_misses   it needs the rank of every answer
    lower_is_better  for comparisons
    bounded          it lies between 0 and 1, for the monitor's band
    exponential      its value is e to the power of the ratio
#}
{% macro define_metric(name, k, numerator, denominator=none, parameters={}, over='hits', above={},
  ungraded=none, max_grade=none, refuses_misses=false, lower_is_better=false, bounded=true, exponential=false,
  needs=none, min_grade=none, reweighted=none) %}
  {% do probe_sql.check_choice(name ~ ': over', over, ['hits', 'shown']) %}
  {% for need in probe_sql.listed(needs) %}
    {% do probe_sql.check_choice(name ~ ': a need over ' ~ over, need, probe_sql.needs_over(over)) %}
  {% endfor %}
  {% if min_grade is not none %}
    {% do probe_sql.check_choice(name ~ ': with min_grade, over', over, ['hits']) %}
    {% do probe_sql.check_range(name ~ ': min_grade', min_grade, 0, probe_sql.largest()) %}
  {% endif %}
  {% set of_list = {} %}
  {% for part, given in [('numerator', numerator), ('denominator', denominator)] if given is mapping %}{% do of_list.update({part: given.of_list}) %}{% endfor %}
  {{ return({
    'name': probe_sql.metric_name(name, k, parameters), 'k': k, 'over': over,
    'numerator': of_list.get('numerator') or numerator | trim,
    'denominator': of_list.get('denominator') or (denominator | trim if denominator else none),
    'of_list': of_list,
    'needs': none if needs is none else probe_sql.listed(needs), 'min_grade': min_grade,
    'reweighted': reweighted | trim if reweighted else none, 'is_built_in': name in probe_sql.built_in_metrics(),
    'above': above, 'ungraded': ungraded | trim if ungraded else none, 'max_grade': max_grade, 'refuses_misses': refuses_misses,
    'lower_is_better': lower_is_better, 'unbounded': not bounded, 'exponential': exponential,
  }) }}
{% endmacro %}

{# The canonical name. A parameter at its default is left out, unless it is among `shown`. #}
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
