{# What is refused before any SQL runs. The runner and dbt give the same messages. #}

{% macro refuse(reason) %}{{ exceptions.raise_compiler_error(reason) }}{% endmacro %}

{% macro check_choice(what, value, choices) %}
  {% if value not in choices %}
    {{ probe_sql.refuse(what ~ ' is one of ' ~ choices | map('lower') | join(', ') ~ ', not "' ~ value ~ '".') }}
  {% endif %}
{% endmacro %}

{% macro check_range(what, value, low, high) %}
  {% if value is not number or value is boolean or not low <= value <= high %}
    {{ probe_sql.refuse(what ~ ' is a number from ' ~ low ~ ' to ' ~ high ~ ', not "' ~ value ~ '".') }}
  {% endif %}
{% endmacro %}

{# Names the one that differs in at most two letters, or else lists them all. dbt has no library for this. #}
{% macro suggestion(word, known) %}
  {% set close = [] %}
  {% for name in known %}
    {% set distance = word | reject('in', name) | list | length + name | reject('in', word) | list | length
      + (word | length - name | length) | abs %}
    {% if distance <= 2 %}{% do close.append((distance, name)) %}{% endif %}
  {% endfor %}
  {{ return('Did you mean ' ~ (close | min)[1] ~ '?' if close else 'There are: ' ~ known | join(', ') ~ '.') }}
{% endmacro %}
