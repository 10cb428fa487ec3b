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
    {% elif probe_sql.listed(sql) | length > 1 and role not in ('query', 'item', 'run', 'unit', 'page') %}
      {{ probe_sql.refuse('-c ' ~ key ~ ' takes one column or expression, not ' ~ sql | length ~ '.') }}
    {% endif %}
  {% endfor %}
{% endmacro %}

{% macro require(tables, roles, why='', advice='') %}
  {% for table in tables if roles | reject('in', table.columns) | list %}
    {% set lacked, flags = roles | reject('in', table.columns) | list, [] %}
    {% for role in lacked %}{% do flags.append('-c ' ~ role ~ '=' ~ probe_sql.likely_columns(table, role) | first | default('COLUMN')) %}{% endfor %}
    {% set among = ' among ' ~ table.seen | join(', ') | truncate(300) if table.seen and not why %}
    {{ probe_sql.refuse(table.label ~ ': no ' ~ lacked | join(' column and no ') ~ ' column' ~ among ~ why
      ~ '. Name ' ~ ('them' if lacked[1:] else 'it') ~ ' with ' ~ flags | join(' ') ~ (', or, if it has no header, name its fields with --fields.' if among and table.read_once else '.') ~ (' ' ~ advice if advice)) }}
  {% endfor %}
{% endmacro %}

{# The columns without a role whose names hint at this one. #}
{% macro likely_columns(table, role) %}
  {% set hints = {
    'query': 'quer search request session visit user customer question', 'item': 'item doc product sku asin article movie passage url',
    'rank': 'rank pos slot place', 'page': 'page pg', 'grade': 'click label relev rating', 'time': 'time date day _at', 'unit': 'user client visitor customer session',
  }.get(role, role) %}
  {% set taken, found = table.columns.values() | map(attribute='name', default='') | list, [] %}
  {% for name in table.seen if name not in taken and probe_sql.is_word(name) and hints.split() | select('in', name | lower) | list %}
    {# Most columns with that word are about the pages of a site, or their size. #}
    {% do found.append(name) if role != 'page' or modules.re.fullmatch('.*(page|pg)(number|no|num|nr|index|idx|depth)?', probe_sql.folded(name))
      and not modules.re.findall('per|landing|entry|exit|refer|home', name | lower) %}
  {% endfor %}
  {{ return(found) }}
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
