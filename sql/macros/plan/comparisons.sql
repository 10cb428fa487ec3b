{# A rank or a score may be logged as text, in which '3' comes after '10'. Returns the condition with it as a number wherever it is compared as one. #}
{% macro with_numbers(sql, table) %}
  {% set found = {'sql': sql} %}
  {% for role, column in table.columns.items() if role in ('rank', 'score') and table.seen and column.type in ('text', 'json', 'unknown') %}
    {% set own = probe_sql.bare_tokens(modules.re.fullmatch('(?s)\\(*(.*?)\\)*', column.sql).group(1) if column.sql.startswith('(') else column.sql) %}
    {% set own = own + [')'] * (own.count('(') - own.count(')')) %}
    {% do found.update(sql=probe_sql.compared_as_number(found.sql, own, probe_sql.as_number(column))) if 'select' not in probe_sql.sql_words(sql) or 'element' in table %}
  {% endfor %}
  {{ return(found.sql) }}
{% endmacro %}

{% macro bare_tokens(sql) %}
  {% set tokens = [] %}
  {% for token in probe_sql.sql_tokens(sql) %}{% do tokens.append(token if token.startswith("'") else token.strip('"`') | lower) %}{% endfor %}
  {{ return(tokens) }}
{% endmacro %}

{# `own` are the column's tokens, and `number` the SQL to put in their place. #}
{% macro compared_as_number(sql, own, number, start=0) %}
  {% set re, tokens, bare = modules.re, probe_sql.sql_tokens(sql), probe_sql.bare_tokens(sql) %}
  {% set digits, order = '[-+]?\\d*\\.?\\d+', '(?:<=|>=|<(?![>=])|(?<![<-])>(?![>=]))' %}
  {% set opens, closes = '(?:^|[(,]|\\b(?:and|or|not|when))\\s*', '\\s*(?:$|\\)|(?:and|or|then)\\b)' %}
  {% for at in range(start, tokens | length) if bare[at:at + own | length] == own %}
    {% set before, after = tokens[:at] | join, tokens[at + own | length:] | join %}
    {# The brackets around it, unless they are a function's. #}
    {% set depth = [before | length - before.rstrip('(') | length, after | length - after.lstrip(')') | length] | min %}
    {% set left, right = before[:before | length - depth], after[depth:] %}
    {% set compared = re.fullmatch('(?is)(\\s*(?:' ~ order ~ '|(?:not\\s+)?between\\b)\\s*)(?:\'(' ~ digits ~ ')\'|(?![\\s\']))(.*)', right) %}
    {% set is_counted = re.match('(?i)\\s*(?:[-+*/](?![->*])|(?:==?|<>|!=|(?:not\\s+)?in\\s*\\()\\s*' ~ digits ~ ')', right) %}
    {% set reversed = re.fullmatch('(?is)(.*' ~ opens ~ ')(\'?)(' ~ digits ~ ')\\2(\\s*(?:' ~ order ~ '|=)\\s*)', left) if re.match('(?i)' ~ closes, right) %}
    {% if reversed or (compared or is_counted) and re.fullmatch('(?is).*' ~ opens, left) %}
      {% set rest = compared and (compared.group(2) or '') ~ compared.group(3) %}
      {% set rest = re.sub('(?i)^(' ~ digits ~ '\\s+and\\s+)\'(' ~ digits ~ ')\'', '\\1\\2', rest) if compared else rest %}
      {% set done = (reversed.group(1, 3, 4) | join if reversed else left) ~ '(' ~ number ~ ')' %}
      {{ return(probe_sql.compared_as_number(done ~ (compared.group(1) ~ rest if compared else right), own, number, probe_sql.sql_tokens(done) | length)) }}
    {% endif %}
  {% endfor %}
  {{ return(sql) }}
{% endmacro %}
