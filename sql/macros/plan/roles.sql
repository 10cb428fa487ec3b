{# The checks of `columns`, and of the roles that a job cannot do without. #}

{% macro check_columns(columns, options) %}
  {% set roles = probe_sql.role_table() %}
  {% set given = [] %}
  {% for source in roles if options.get(source) is not none %}{% do given.append(source) %}{% endfor %}
  {% for key, sql in columns.items() %}
    {% set source, _, role = key.rpartition('.') %}
    {% if source and source not in roles %}
      {{ probe_sql.refuse('-c ' ~ key ~ ': no source is called that. ' ~ probe_sql.suggestion(source, roles)) }}
    {% endif %}
    {% set known = roles[source] if source else roles.values() | sum(start=[]) | unique | list %}
    {% set takers = [] %}
    {% for one in given if source in ('', one) and role in roles[one] %}{% do takers.append(one) %}{% endfor %}
    {% set is_overruled = key == 'rankings.grade' and ('relevance' in given or 'clicks' in given) %}
    {% if role not in known %}
      {{ probe_sql.refuse('-c ' ~ key ~ ': there is no such role. ' ~ probe_sql.suggestion(role, known)) }}
    {% elif given and (is_overruled or not takers) %}
      {{ probe_sql.refuse('-c ' ~ key ~ ' applies to none of the sources given.') }}
    {% elif probe_sql.listed(sql) | length > 1 and role not in ('query', 'item', 'run', 'unit') %}
      {{ probe_sql.refuse('-c ' ~ key ~ ' takes one column or expression, not ' ~ sql | length ~ '.') }}
    {% endif %}
  {% endfor %}
{% endmacro %}

{% macro require(tables, roles, why='') %}
  {% for table in tables %}
    {% for role in roles if role not in table.columns %}
      {% set among = ' among ' ~ table.seen | join(', ') | truncate(300) if table.seen and not why %}
      {{ probe_sql.refuse(table.label ~ ': no ' ~ role ~ ' column' ~ among ~ why ~ '. Name it with -c ' ~ role ~ '=COLUMN'
        ~ (', or add a header.' if among and table.read_once else '.')) }}
    {% endfor %}
  {% endfor %}
{% endmacro %}

{% macro having(tables, role) %}
  {{ return(tables | selectattr('columns.' ~ role, 'defined') | list) }}
{% endmacro %}

{% macro lacking(tables, role) %}
  {{ return(tables | rejectattr('columns.' ~ role, 'defined') | list) }}
{% endmacro %}

{% macro any_has(tables, role) %}{{ return(probe_sql.having(tables, role) | length > 0) }}{% endmacro %}

{# Whether each column of these roles is known to have one of these types. #}
{% macro all_typed(tables, roles, types) %}
  {% for table in tables %}
    {% for role in roles if role in table.columns and table.columns[role].type not in types %}{{ return(false) }}{% endfor %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}
