{# Values from outside, made safe to stand in a statement. #}

{% macro escaped(value, escapes) %}
  {% set result = namespace(text=value | string) %}
  {% for old, new in probe_sql.spelling(escapes) %}
    {% set result.text = result.text.replace(old, new) %}
  {% endfor %}
  {{ return(result.text) }}
{% endmacro %}

{% macro literal(value) %}
  {{ return("'" ~ probe_sql.untouched(probe_sql.escaped(value, 'text_escapes')) ~ "'") }}
{% endmacro %}

{# A name as it would be read without quotes, but quoted: bare `user` is the login name on PostgreSQL. #}
{% macro identifier(name) %}
  {% set case = probe_sql.spelling('case_of_names') if probe_sql.is_word(name) else 'kept' %}
  {{ return(probe_sql.quoted({'upper': name | upper, 'lower': name | lower, 'kept': name}[case])) }}
{% endmacro %}

{% macro is_word(text) %}
  {{ return(text.isidentifier() and text | lower not in ('true', 'false', 'null')) }}
{% endmacro %}

{% macro quoted(name) %}
  {% if '${' in name | string and probe_sql.dialect() in ('spark', 'databricks') %}
    {{ probe_sql.refuse('Spark would replace the ${...} in the name ' ~ name ~ '. Rename it.') }}
  {% endif %}
  {{ return(probe_sql.spell('quoted', probe_sql.escaped(name, 'name_escapes'))) }}
{% endmacro %}

{# With an exponent, no engine reads the number as a decimal. #}
{% macro number(value) %}
  {% set digits = value | float | string %}
  {{ return(digits if 'e' in digits else digits ~ 'e0') }}
{% endmacro %}

{# SQL text that fills each {} of the template with an expression. It is never NULL, which would read as "no problem". #}
{% macro message(template, values=[]) %}
  {% set pieces = [] %}
  {% for words in template.split('{}') %}
    {% if words %}{% do pieces.append(probe_sql.literal(words)) %}{% endif %}
    {% if not loop.last %}
      {% do pieces.append('COALESCE(' ~ probe_sql.readable(values[loop.index0]) ~ ", '')") %}
    {% endif %}
  {% endfor %}
  {{ return(pieces | join(' || ')) }}
{% endmacro %}

{# A name that can stand in a message's template. #}
{% macro plain(name) %}{{ return((name | string).replace('{}', '{ }')) }}{% endmacro %}

{% macro refuse(reason) %}{{ exceptions.raise_compiler_error(reason) }}{% endmacro %}
