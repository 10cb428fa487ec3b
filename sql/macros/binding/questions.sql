{# dbt reads no rows. Where the runner would look at them to settle a doubt of doubts.sql, it asks. #}
{% macro check_guesses(bindings, runs, by, where) %}
  {% set filtered = probe_sql.names_read(where or '', {'from': ''}) %}
  {% for found in bindings if found.table.columns %}
    {% set used = probe_sql.used_columns(found, bindings, by) %}
    {% for name in found.table.columns if name | lower in filtered %}{% do used.append(name) %}{% endfor %}
    {% if found.option == 'rankings' %}
      {% do probe_sql.ask_about_lists(found, used) %}
    {% elif found.option in ('relevance', 'clicks') %}
      {% do probe_sql.check_no_labels(found, probe_sql.used_columns(found, bindings, by)) %}
      {% for run in runs if run.table.sql == found.table.sql %}{% do probe_sql.check_other_truth(run, found) %}{% endfor %}
      {% do probe_sql.ask_about_truth(found, runs, used) %}
    {% endif %}
  {% endfor %}
{% endmacro %}

{% macro ask_about_lists(run, used) %}
  {% for name in run.roles.get('run', []) if probe_sql.has_doubtful_run(run) %}{% do probe_sql.ask_about_run(run, name, 'run') %}{% endfor %}
  {% for name in probe_sql.unnamed_runs(run, used) %}{% do probe_sql.ask_about_run(run, name, 'run') %}{% endfor %}
  {% set dividers, query = probe_sql.list_dividers(run, used, 'score' not in run.roles), run.roles.get('query', []) | join %}
  {# A request's own id is one list, whatever is beside it. A user or a text may well have several. #}
  {% for name in dividers.test_sets + (dividers.requests + dividers.days if run.tiers.get('query') else []) if name not in used %}
    {{ probe_sql.refuse(run.table.label ~ ': one ' ~ query ~ ' could be in more than one ' ~ name ~ ', and its lists would be merged. Keep them apart with '
      ~ "columns={'query': ['" ~ name ~ "', '" ~ query ~ "']} ; if it is one list, add columns={'query': '" ~ query ~ "'}") }}
  {% endfor %}
{% endmacro %}

{% macro ask_about_truth(truth, runs, used) %}
  {% for name in probe_sql.split_columns(truth) if name not in used %}
    {{ probe_sql.refuse(truth.table.label ~ ': rows of every ' ~ name ~ ' would be the truth. Keep one with where="' ~ name
      ~ " = 'test'\", or in a model of its own. To keep all, add -c query=" ~ truth.roles.query[0]) }}
  {% endfor %}
  {% if truth.option == 'clicks' %}
    {% for name in (truth.roles.get('run', []) if probe_sql.has_stray_run(truth, runs) else probe_sql.runs_of_clicks(truth, runs)) %}
      {% do probe_sql.ask_about_run(truth, name, 'clicks.run') %}
    {% endfor %}
  {% endif %}
{% endmacro %}

{% macro ask_about_run(found, name, key) %}
  {{ probe_sql.refuse(found.table.label ~ ': ' ~ name ~ ' could name the runs, or something else. If it names the runs, add -c '
    ~ key ~ '=' ~ name ~ ' ; if not, -c ' ~ key ~ '='
    ~ (' , which credits every click to all runs, whichever was shown' if key == 'clicks.run')) }}
{% endmacro %}
