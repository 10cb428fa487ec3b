{# Looks into the user's SQL just far enough to cut it at AND and to find its columns. dbt has no parser to call. #}

{# Comments, literals, names with their dots, and single characters. Joined, they are the text again. #}
{% macro sql_tokens(sql) %}
  {% set escapes = probe_sql.escaped('\\', 'text_escapes') != '\\' %}
  {% set escaped_text = "'(?:[^'\\\\]|\\\\.)*'" %}
  {% set name = '(?:\\w+|"[^"]*"|`[^`]*`)' %}
  {{ return(modules.re.findall('(?s)' ~ [
    '--[^\\n]*', '/\\*.*?\\*/', '\\$\\$.*?\\$\\$', '[eE]' ~ escaped_text, escaped_text if escapes else "'[^']*'",
    name ~ '(?:\\.' ~ name ~ ')*', '::', '\\s+', '.',
  ] | join('|'), sql)) }}
{% endmacro %}

{% macro is_blank(token) %}{{ return(token.isspace() or token.startswith(('--', '/*'))) }}{% endmacro %}

{# The tokens that mean something, in lower case. #}
{% macro sql_words(sql) %}
  {% set words = [] %}
  {% for token in probe_sql.sql_tokens(sql) if not probe_sql.is_blank(token) %}{% do words.append(token | lower) %}{% endfor %}
  {{ return(words) }}
{% endmacro %}

{# The conditions that must all hold for this one to. #}
{% macro conjuncts(sql) %}
  {% set parts, open, outside = [[]], [], [] %}
  {% for token in probe_sql.sql_tokens(sql) %}
    {% set word = token | lower %}
    {% do outside.append(word) if not open and not probe_sql.is_blank(token) %}
    {% do parts.append([]) if word == 'and' and not open else parts[-1].append(token) %}
    {% if word in ('(', '[', '{', 'case') or (word == 'between' and not open) %}
      {% do open.append(word) %}
    {% elif open and (open[-1], word) in [('(', ')'), ('[', ']'), ('{', '}'), ('case', 'end'), ('between', 'and')] %}
      {% do open.pop() %}
    {% endif %}
  {% endfor %}
  {% set inside = modules.re.fullmatch('(?s)\\s*\\((.*)\\)\\s*', sql) if outside == ['('] and not open %}
  {% if inside and probe_sql.sql_words(inside.group(1))[:1] not in (['select'], ['with'], ['from']) %}
    {{ return(probe_sql.conjuncts(inside.group(1))) }}
  {% elif parts | length == 1 or 'or' in outside or 'xor' in outside or 'and' in outside[:1] + outside[-1:] %}
    {{ return([sql.strip()]) }}
  {% endif %}
  {% set found = [] %}
  {% for part in parts %}{% do found.extend(probe_sql.conjuncts(part | join)) %}{% endfor %}
  {{ return(found) }}
{% endmacro %}

{#
  The table's columns that an expression reads, in lower case. In a subquery, only those behind the table's own name are sure to be.
  Where --read has quoted the names, a bare word is the engine's own, such as a unit of time.
#}
{% macro names_read(sql, table) %}
  {% set keywords = ('and or xor not is null true false in between like ilike rlike regexp glob similar to escape case when then else end as '
    ~ 'distinct from for any all some exists interval at collate over partition by order asc desc nulls div precision '
    ~ 'current_date current_timestamp').split() %}
  {% set seen = table.get('seen', []) | map('lower') | list %}
  {% set own_name = modules.re.findall('\\w+', table['from'] | lower)[-1:] %}
  {% set words, names, in_subquery = probe_sql.sql_words(probe_sql.with_paths_as_written(sql, table)), [], [false] %}
  {% for word in words %}
    {% set before, after = loop.previtem | default(''), loop.nextitem | default('') %}
    {% set path = modules.re.sub('["`]', '', word).split('.') %}
    {% set is_qualified = path[1:] and path[-2:-1] == own_name %}
    {% set is_syntax = (word in keywords and word not in seen) or after == '(' or after.startswith("'") or before in ('as', 'at', '::')
      or (before, after) == ('(', 'from') or modules.re.match("[\\d']", before)
      or (table.get('quotes_names') and word.isidentifier() and word not in seen) %}
    {% if word == '(' %}
      {% do in_subquery.append(in_subquery[-1] or after in ('select', 'with', 'from')) %}
    {% elif word == ')' and in_subquery[1:] %}
      {% do in_subquery.pop() %}
    {% elif modules.re.match('[^\\W\\d]|["`]', word) and not word.endswith("'") and not is_syntax and (is_qualified or not in_subquery[-1]) %}
      {% do names.append(path[-1] if is_qualified else path | join('.')) %}
    {% endif %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}

{# The same for the columns or expressions of some roles. #}
{% macro names_of_roles(table, roles) %}
  {% set names = [] %}
  {% for role in roles if role in table.columns %}
    {% for part in table.columns[role].get('parts', [table.columns[role]]) %}{% do names.extend(probe_sql.names_read(part.sql, table)) %}{% endfor %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}
