{# Where the requests, the lists and the events could each fill a role, takes back the guesses that do not fit the others. #}
{% macro settle_roles(bindings, mapping, has_window) %}
  {% set seen = bindings | selectattr('table.columns') | list %}
  {% set runs, requests = seen | selectattr('option', 'eq', 'rankings') | list, seen | selectattr('option', 'eq', 'requests') | list %}
  {% do probe_sql.settle_requests(requests[0], runs) if requests and runs %}
  {% for found in runs + requests if has_window %}{% do probe_sql.user_as_unit(found) %}{% endfor %}
  {% for found in seen if has_window and found.option in ('rankings', 'requests', 'clicks') %}
    {% do probe_sql.check_no_finer_time(found) if found.option != 'rankings' or not requests | selectattr('roles.time', 'defined') | list %}
  {% endfor %}
  {% for clicks in seen | selectattr('option', 'eq', 'clicks') %}
    {% do probe_sql.settle_events(clicks, runs, mapping) if has_window else probe_sql.check_has_query(clicks, runs + requests) %}
    {% set has_own_run = runs[1:] or runs | selectattr('roles.run', 'defined') | list %}
    {% do probe_sql.take_back(clicks, 'run') if has_window or requests | selectattr('roles.run', 'defined') | list and not has_own_run %}
  {% endfor %}
{% endmacro %}

{% macro take_back(found, role) %}
  {% do found.roles.pop(role, none) %}
  {% do found.tiers.pop(role, none) %}
  {% do found.guessed.remove(role) if role in found.guessed %}
{% endmacro %}

{# What was mapped wins over what was guessed. A phone has a model and a system too. #}
{% macro settle_requests(requests, runs) %}
  {% for run in runs %}
    {% if 'query' in requests.guessed and requests.tiers.get('query', 0) > run.tiers.get('query', 0) and 'query' in run.tiers %}
      {{ probe_sql.refuse(requests.table.label ~ ': no column is named like ' ~ run.roles.query[0] ~ ', the query of ' ~ run.table.label
        ~ '. Name it with -c requests.query=' ~ (probe_sql.column_named(requests.table, 'id') or 'COLUMN')) }}
    {% endif %}
    {% for role in ['run', 'unit', 'text'] if role in run.roles and role in requests.roles and run.roles[role] != requests.roles[role] %}
      {% if role in requests.guessed and (role == 'run' or role not in run.guessed) %}
        {% do probe_sql.take_back(requests, role) %}
      {% elif role in run.guessed %}
        {% do probe_sql.take_back(run, role) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% do probe_sql.take_back(requests, 'run') if runs[1:] and 'run' in requests.guessed %}
{% endmacro %}

{# Within a day, only the time of day tells which list came last. #}
{% macro check_no_finer_time(found) %}
  {% for name, type in found.table.columns.items() if 'time' in found.guessed and probe_sql.folded(found.roles.time[0]) == 'date' and name not in found.roles.time %}
    {% if probe_sql.kind_of(type) in ('timestamp', 'instant') or probe_sql.last_word(name) in ('at', 'time', 'timestamp', 'ts', 'datetime') %}
      {{ probe_sql.refuse(found.table.label ~ ': both ' ~ found.roles.time[0] ~ ' and ' ~ name ~ ' could be the time for --within. Choose with -c '
        ~ found.option ~ '.time=' ~ name ~ ' or -c ' ~ found.option ~ '.time=' ~ found.roles.time[0]) }}
    {% endif %}
  {% endfor %}
{% endmacro %}

{% macro is_user(parts) %}{{ return(probe_sql.folded(parts | join(',')) in probe_sql.usual_names('rankings', 'unit')[0]) }}{% endmacro %}

{% macro user_as_unit(found) %}
  {% do found.roles.setdefault('unit', found.roles.query) if probe_sql.is_user(found.roles.get('query', [])) %}
{% endmacro %}

{# With --within, neither an event's user nor its text is its query. #}
{% macro settle_events(events, runs, mapping) %}
  {% do probe_sql.user_as_unit(events) if 'unit' not in mapping %}
  {% do probe_sql.take_back(events, 'unit') if 'unit' in mapping and 'unit' in events.guessed %}
  {% set query = events.roles.get('query', []) %}
  {% set is_other_kind = 'query' in events.guessed and events.tiers.get('query') and runs | rejectattr('tiers.query', 'defined') | list
    + runs | selectattr('tiers.query', 'defined') | rejectattr('tiers.query', 'eq', events.tiers.get('query')) | list %}
  {% do probe_sql.take_back(events, 'query') if is_other_kind or probe_sql.is_user(query) or query == events.roles.get('unit') %}
{% endmacro %}

{# A user is not the query of lists that have that user beside a query. #}
{% macro check_has_query(clicks, others) %}
  {% set query = clicks.roles.get('query', []) %}
  {% for found in others if 'query' in clicks.guessed and probe_sql.is_user(query) and 'query' in found.roles %}
    {% set user = probe_sql.column_named(found.table, query[0]) %}
    {% if user and user not in found.roles.query and user not in modules.re.findall('\\w+', found.roles.query | join(' ')) %}
      {{ probe_sql.refuse(clicks.table.label ~ ' has ' ~ query[0] ~ ', but not the query of ' ~ found.table.label ~ ', which is ' ~ found.roles.query | join(',') ~ '. '
        ~ probe_sql.within_advice() ~ ' If a column is the query, name it with -c clicks.query=COLUMN.') }}
    {% endif %}
  {% endfor %}
{% endmacro %}
