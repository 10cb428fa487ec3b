{#
  Gives each role of a source whose columns are seen its column, or the user's expression. The runner and dbt both call this.

  A binding has the `option` that names the source, its `table` (with a `label`, and `columns` from names to types), and:
    roles          the columns or expressions of each role
    guessed        the roles that were found by their names
    tiers          how usual those names are, for the roles that tables are joined on
    used_keys      the keys of the mapping that it took
    guesses_grade  no key says what the grade is

  `mapping` is `columns` as lists of parts, and `reads` a function from an expression to the columns that it names.
#}
{% macro bound_roles(option, table, mapping, skipped, others, reads) %}
  {% set found = {'roles': {}, 'guessed': [], 'tiers': {}, 'used_keys': []} %}
  {% set open, optional = [], probe_sql.optional_roles(option, table, mapping) %}
  {% for role in probe_sql.role_table()[option] %}
    {% set key = option ~ '.' ~ role if option ~ '.' ~ role in mapping else role %}
    {% if role in skipped %}
      {# It may be mapped for all of a team's commands, and needed by only some. #}
      {% do found.used_keys.extend([role, key]) if role != 'grade' %}
    {# A key with no source is for the sources that have its columns. #}
    {% elif key in mapping and role not in optional and (key != role or not probe_sql.absence(table, mapping[key], '', reads)) %}
      {% do probe_sql.check_present(table, mapping[key], '-c ' ~ key, reads) %}
      {% do found.used_keys.append(key) %}
      {% for part in mapping[key] %}{% do found.roles.setdefault(role, []).append(probe_sql.column_named(table, part) or part) %}{% endfor %}
      {% for names in probe_sql.usual_names(option, role) if key == 'query' %}
        {% do found.tiers.update(query=loop.index0) if probe_sql.folded(mapping[key] | join) in names %}
      {% endfor %}
    {% else %}
      {% do open.append(role) %}
    {% endif %}
  {% endfor %}

  {% set free = {} %}
  {% for name in table.columns %}{% do free.update({name: probe_sql.folded(name)}) %}{% endfor %}
  {% for role, parts in found.roles.items() if role != 'unit' and not parts[1:] %}{% do free.pop(parts[0], none) %}{% endfor %}
  {% for role in open %}
    {% set guess = none if {'rank': 'score', 'score': 'rank'}.get(role) in found.roles else probe_sql.guessed_column(option, role, table, free, others) %}
    {% if guess %}
      {% do found.roles.update({role: [guess.name]}) %}
      {% do found.guessed.append(role) %}
      {# "item" is no other kind of id than "item_id", as "sku" may be. #}
      {% do found.tiers.update({role: guess.tier}) if not table.positional and free[guess.name] not in ('item', 'items') %}
      {# A user who is the query is not also the unit. #}
      {% do free.pop(guess.name) if role == 'query' %}
    {% endif %}
  {% endfor %}
  {% for role, parts in optional.items() if parts and role in open %}{% do found.roles.setdefault(role, []).extend(parts) %}{% endfor %}
  {{ return(dict(found, guesses_grade='grade' in open)) }}
{% endmacro %}

{# `free` has the columns with no role yet, and their folded names. Of two ids, the one that `others` have too wins. #}
{% macro guessed_column(option, role, table, free, others) %}
  {% for names in probe_sql.usual_names(option, role) %}
    {% set fits, shared = [], [] %}
    {% for name in free if free[name] in names and (role != 'page' or probe_sql.may_be_page(table.columns[name])) %}{% do fits.append(name) %}{% endfor %}
    {% for name in fits if fits[1:] and role in ('query', 'item') %}
      {% for other in others if name not in shared and probe_sql.column_named(other, name) %}{% do shared.append(name) %}{% endfor %}
    {% endfor %}
    {% set fits = shared if shared | length == 1 else fits %}
    {% if fits[1:] %}
      {{ probe_sql.refuse(table.label ~ ': both ' ~ fits[0] ~ ' and ' ~ fits[1] ~ ' could be the ' ~ role ~ '. Choose with -c ' ~ role ~ '=' ~ fits[0] ~ '.') }}
    {% elif fits %}
      {{ return({'name': fits[0], 'tier': loop.index0}) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}

{# Trackers have an object of that name. #}
{% macro may_be_page(type) %}{{ return(probe_sql.kind_of(type) in ('integer', 'number', 'text', 'unknown') and not probe_sql.is_nested(type)) }}{% endmacro %}

{# These are not looked for, so that a doubt about one of them cannot stop the job. `given` names the options that are set. #}
{% macro skipped_roles(option, select, given) %}
  {{ return(probe_sql.those({
    'grade': option == 'rankings' and ('relevance' in given or 'clicks' in given),
    'time': not given | select('in', ['since', 'within'] if option == 'clicks' else ['since', 'until', 'last', 'every', 'within']) | list,
    'seed': not given | select('in', ['scores', 'hide', 'seed_column']) | list,
    'unit': 'within' not in given and (option == 'clicks' or 'ci' not in given and select != 'comparison'),
    'list': 'within' not in given,
    'text': select not in ('gaps', 'bias') and 'logged' not in given,
  })) }}
{% endmacro %}

{# Every key of the mapping fits some source, and no two tables are joined by guess on names of different tiers. #}
{% macro check_together(bindings, mapping, reads) %}
  {% for key in mapping if not bindings | selectattr('table.columns', 'none') | list %}
    {% set takers = [] %}
    {% for found in bindings if key in found.used_keys %}{% do takers.append(found) %}{% endfor %}
    {# A condition on a stream has nothing to say of a source that is a table of its own. #}
    {% for found in bindings if key == 'rows' and 'rows' in found.roles and not probe_sql.absence(found.table, mapping[key], '', reads) %}{% do takers.append(found) %}{% endfor %}
    {% for found in bindings if not takers and key in probe_sql.role_table()[found.option] %}
      {% do probe_sql.check_present(found.table, mapping[key], '-c ' ~ key, reads) %}
    {% endfor %}
  {% endfor %}
  {% for other in bindings | rejectattr('option', 'in', probe_sql.shapes()) %}
    {% for run in bindings | selectattr('option', 'in', probe_sql.shapes()) %}
      {% for role in ['query', 'item'] if role in run.tiers and role in other.tiers and run.tiers[role] != other.tiers[role] %}
        {% set ours, theirs = run.roles[role][0], other.roles[role][0] %}
        {{ probe_sql.refuse('The ' ~ role ~ ' would be ' ~ ours ~ ' in ' ~ run.table.label ~ ' but ' ~ theirs ~ ' in ' ~ other.table.label
          ~ ', which may be different things. Say which to join, as in -c ' ~ run.option ~ '.' ~ role ~ '=' ~ ours
          ~ ' -c ' ~ other.option ~ '.' ~ role ~ '=' ~ theirs ~ '.'
          ~ (' ' ~ probe_sql.within_advice() if (other.option, role) == ('clicks', 'query'))) }}
      {% endfor %}
    {% endfor %}
  {% endfor %}
{% endmacro %}

{% macro shapes() %}{{ return(['rankings', 'ranks', 'scores']) }}{% endmacro %}
