{# The options as they were given, with what a preset and the role `rows` stand for. #}
{% macro with_implied(given) %}
  {{ return(probe_sql.with_shared_stream(probe_sql.with_preset(given) if given.get('preset') else given)) }}
{% endmacro %}

{# `clicks.time` for the key `Clicks.time:date`. #}
{% macro bare_key(key) %}{{ return(key.partition(':')[0].strip() | lower) }}{% endmacro %}

{# Whatever is given wins over the preset. A role with no source does so for every source. #}
{% macro with_preset(given) %}
  {% do probe_sql.check_choice('--preset', given.preset, probe_sql.preset_table() | list) %}
  {% if given.get('rankings') is none %}{{ probe_sql.refuse('--preset ' ~ given.preset ~ ' reads events. Give them as --rankings.') }}{% endif %}
  {% set preset, own = probe_sql.preset_table()[given.preset], given.get('columns') or {} %}
  {% set is_judged, options, columns, taken = given.get('relevance') is not none, dict(given), {}, [] %}
  {% for key in own %}{% do taken.append(probe_sql.bare_key(key)) %}{% endfor %}
  {% for name, value in preset.items() if given.get(name) is none and not (is_judged and name == 'within') %}
    {% do options.update({name: value}) %}
  {% endfor %}
  {% for key, sql in preset.columns.items() if key not in taken and key.rpartition('.')[2] not in taken and not (is_judged and key.startswith('clicks.')) %}
    {% do columns.update({key: sql}) %}
  {% endfor %}
  {# Lists, clicks and requests cannot be the same rows. #}
  {% if 'rows' in taken and 'rankings.rows' not in taken %}
    {{ probe_sql.refuse('Under --preset, say whose rows these are: -c rankings.rows=, -c clicks.rows= or -c requests.rows=') }}
  {% endif %}
  {{ return(dict(options, columns=dict(columns, **own))) }}
{% endmacro %}

{# Whether a key of `columns` is as some preset has it. It is known by its text, so that a printed preset is one too. #}
{% macro is_of_preset(key, parts) %}
  {% for preset in probe_sql.preset_table().values() if parts and probe_sql.listed(preset.columns.get(key)) == probe_sql.listed(parts) %}{{ return(true) }}{% endfor %}
  {{ return(false) }}
{% endmacro %}

{# A preset says where sites put a page, or the name of a list, if they log one. By role, those of its places that the table has. #}
{% macro optional_roles(option, table, mapping) %}
  {% set roles = {} %}
  {% for role in ['page', 'list'] if probe_sql.is_of_preset(option ~ '.' ~ role, mapping.get(option ~ '.' ~ role)) %}
    {% do roles.update({role: []}) %}
    {% for part in mapping[option ~ '.' ~ role] %}
      {% set type = probe_sql.end_of_path(table, modules.re.findall('\\w+(?:\\.\\w+)+', part)[0]).type %}
      {% do roles[role].append(part) if type and not probe_sql.fields_of(type) and probe_sql.kind_of(type) != 'array' %}
    {% endfor %}
  {% endfor %}
  {{ return(roles) }}
{% endmacro %}

{# A source that is not given, but whose rows are named, is those rows of the rankings. #}
{% macro with_shared_stream(given) %}
  {% set options = dict(given) %}
  {% for key, sql in (given.get('columns') or {}).items() if sql and given.get('rankings') is not none %}
    {% set option, _, role = probe_sql.bare_key(key).rpartition('.') %}
    {% if role == 'rows' and option in ('relevance', 'clicks', 'requests') and given.get(option) is none %}
      {% do options.update({option: given.rankings}) %}
    {% endif %}
  {% endfor %}
  {{ return(options) }}
{% endmacro %}

{# The condition that says which rows of a source are its own, as a list of one or none. #}
{% macro own_rows(table) %}
  {% set rows = table.get('columns', {}).get('rows') %}
  {{ return([probe_sql.as_given(rows)] if rows else []) }}
{% endmacro %}

{# How a preset's paths are read depends on the types of their columns. #}
{% macro check_seen(job, table) %}
  {% set is_preset = job.options.preset or probe_sql.is_of_preset('item', job.options.columns.get('item')) %}
  {% if is_preset and not table.seen and table.option in ('rankings', 'clicks', 'requests') %}
    {{ probe_sql.refuse('A preset needs to see the columns of --' ~ table.option ~ '. Give compile a --connection; in dbt, give a ref or a source that is built.') }}
  {% endif %}
{% endmacro %}
