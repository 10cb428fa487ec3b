{# Checks options against their table, which tables.sql holds. #}

{% macro flag_of(name) %}--{{ name.replace('_', '-') }}{% endmacro %}

{% macro check_names(given, command) %}
  {% set known = [] %}
  {% for name, option in probe_sql.option_table().items() if command in option.commands %}{% do known.append(name) %}{% endfor %}
  {% for name in given if name not in known %}
    {{ probe_sql.refuse('This macro has no option ' ~ name ~ '. ' ~ probe_sql.suggestion(name, known)) }}
  {% endfor %}
{% endmacro %}

{% macro checked_options(given) %}
  {% if probe_sql.spelling('name') != probe_sql.dialect() %}
    {{ probe_sql.refuse('probe_sql has no spellings for ' ~ probe_sql.dialect() ~ '. If it speaks a dialect that it has, set the variable probe_sql_dialect.') }}
  {% endif %}
  {% set options = {} %}
  {% for name, option in probe_sql.option_table().items() %}
    {% set value = given.get(name) %}
    {% if value is none or (value is string and not value.strip()) %}
      {% do options.update({name: option.get('default')}) %}
    {% else %}
      {% do probe_sql.check_option(probe_sql.flag_of(name), value, option) %}
      {% do options.update({name: value | int if option.get('is_whole') else value}) %}
    {% endif %}
  {% endfor %}
  {% if options.max_bad and not options.checks %}
    {{ probe_sql.refuse('--max-bad needs the checks, which find the lists to leave out. If probe.toml sets it, add --max-bad 0.') }}
  {% endif %}
  {# A stored history has a window, and no sources. #}
  {% if options.within and options.clicks is none and options.rankings is not none %}
    {{ probe_sql.refuse('--within credits the events of --clicks to their lists. Give those, or leave it out.') }}
  {% elif options.queries == 'listed' and options.requests is none %}
    {{ probe_sql.refuse('--queries listed picks among --requests. Without those, --queries served counts every list.') }}
  {% endif %}
  {% for name in ['propensities', 'max_weight'] if options[name] is not none and options.logged is none %}
    {{ probe_sql.refuse(probe_sql.flag_of(name) ~ ' does nothing without --logged.') }}
  {% endfor %}
  {{ return(options) }}
{% endmacro %}

{% macro check_option(flag, value, option) %}
  {% if option.get('default') is boolean and value not in (true, false) %}
    {{ probe_sql.refuse(flag ~ ' is true or false, without quotes, not "' ~ value ~ '".') }}
  {% endif %}
  {% if 'choices' in option %}{% do probe_sql.check_choice(flag, value, option.choices) %}{% endif %}
  {% for number in probe_sql.listed(value) if 'range' in option %}{% do probe_sql.check_range(flag, number, *option.range) %}{% endfor %}
  {% if option.get('is_whole') and value | int != value | float %}
    {{ probe_sql.refuse(flag ~ ' is a whole number, not "' ~ value ~ '".') }}
  {% endif %}
{% endmacro %}

{# Which of the three shapes of input it is. The options of the others are refused. #}
{% macro shape_of(options, select) %}
  {% set foreign = {
    'rankings': ['train', 'known', 'side'],
    'ranks': ['relevance', 'clicks', 'requests', 'within', 'queries', 'min_grade', 'renumber', 'drop_items', 'page_size', 'first_page', 'ties'],
    'scores': ['relevance', 'clicks', 'requests', 'within', 'queries', 'min_grade', 'renumber', 'drop_items', 'page_size', 'first_page', 'candidates'],
  } %}
  {% set shapes = [] %}
  {% for shape in foreign if options[shape] is not none %}{% do shapes.append(shape) %}{% endfor %}
  {% if shapes | length != 1 %}
    {{ probe_sql.refuse('Give either --rankings (lists of items), --ranks (the rank of each true answer) or --scores (a score for each candidate).') }}
  {% endif %}
  {% set shape = shapes[0] %}
  {% for name in foreign[shape] if options[name] is not none and options[name] is not false %}
    {{ probe_sql.refuse(probe_sql.flag_of(name) ~ ' does not apply to --' ~ shape ~ '.' ~ (' For counts of items, use --popularity.' if name == 'train')) }}
  {% endfor %}
  {% if shape == 'rankings' and select == 'consistency' %}
    {{ probe_sql.refuse('consistency hides the facts of a graph, so needs --ranks or --scores.') }}
  {% elif shape == 'rankings' and options.ties %}
    {% do probe_sql.check_choice('With --rankings, --ties', options.ties, ['optimistic', 'pessimistic']) %}
  {% endif %}
  {{ return(shape) }}
{% endmacro %}
