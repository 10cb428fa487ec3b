{# Guesses that could change a number, judged by names alone. Where the runner may read rows, it judges them by those. #}

{# The columns that have a role, here or where the same table is given again, or that are sliced by. #}
{% macro used_columns(of, bindings, by) %}
  {% set parts, used = by | list, [] %}
  {% for found in bindings if found.table.label == of.table.label %}{% do parts.extend(found.roles.values() | sum(start=[])) %}{% endfor %}
  {% for word in parts + modules.re.findall('\\w+', parts | join(' ')) %}{% do used.append(probe_sql.column_named(of.table, word)) %}{% endfor %}
  {{ return(used) }}
{% endmacro %}

{% macro is_nested(type) %}
  {{ return(modules.re.findall('(?i)[<\\[]|struct|row|map|tuple|record|array|json|variant|object|geo|b(?:in|yte|lob)', type) | length > 0) }}
{% endmacro %}

{# Whether that is assumed of a truth, for want of a grade. #}
{% macro counts_every_row(found) %}
  {{ return(found.option in ('relevance', 'clicks') and found.guesses_grade and 'grade' not in found.roles) }}
{% endmacro %}

{# Labels that are not the grade: every row would be relevant, or a model's score would be the grade. #}
{% macro check_no_labels(truth, used) %}
  {% set patterns, grade = probe_sql.pattern_table(), truth.roles.get('grade', []) | join %}
  {% for name, type in truth.table.columns.items() if name not in used and not probe_sql.is_nested(type) %}
    {% set word, flag = probe_sql.last_word(name), '-c ' ~ truth.option ~ '.grade=' %}
    {% set column = name if probe_sql.is_word(name) else "'" ~ name.replace("'", "'\\''") ~ "'" %}
    {% if probe_sql.counts_every_row(truth) and not truth.array and modules.re.fullmatch(patterns.label ~ '|' ~ patterns.outcome, word) %}
      {{ probe_sql.refuse(truth.table.label ~ ': ' ~ name ~ ' looks like labels or events, and no column is the grade. Make it the grade with '
        ~ flag ~ column ~ '. If every row is relevant, say so with -c grade=') }}
    {% elif 'grade' in truth.guessed and probe_sql.folded(grade) == 'score' and modules.re.fullmatch(patterns.label, word) %}
      {{ probe_sql.refuse(truth.table.label ~ ': both ' ~ name ~ ' and ' ~ grade ~ ' could be the grade. Choose with ' ~ flag ~ column ~ ' or ' ~ flag ~ grade) }}
    {% endif %}
  {% endfor %}
{% endmacro %}

{# Of one table given as both. Items that are their own truth are all hits, but for those of a table of ranks. #}
{% macro check_other_truth(run, truth) %}
  {% set is_own_score = 'grade' in truth.guessed and truth.roles.get('grade') == run.roles.get('score') %}
  {% if run.roles.get('item') == truth.roles.get('item') and run.roles.get('rows') == truth.roles.get('rows') and (probe_sql.counts_every_row(truth) or is_own_score) %}
    {% set others = (run.table.columns or []) | reject('in', run.roles.values() | sum(start=[run.array])) | join(', ') %}
    {{ probe_sql.refuse(run.table.label ~ ' would be scored against its own items. Name what is relevant with -c ' ~ truth.option ~ '.item=COLUMN or -c '
      ~ truth.option ~ '.grade=COLUMN' ~ (' (there are: ' ~ others | truncate(100, true, '…', 0) ~ ')' if others) ~ '. If it holds only the relevant items, add -c grade=') }}
  {% endif %}
{% endmacro %}

{# Products have a model or a system too. #}
{% macro has_doubtful_run(run) %}
  {{ return('run' in run.guessed and not run.array and probe_sql.folded(run.roles.run[0]) in ('model', 'system', 'algorithm')) }}
{% endmacro %}

{# A guessed run of the clicks, where the runs have no such column. #}
{% macro has_stray_run(clicks, runs) %}
  {{ return('run' in clicks.guessed and runs | rejectattr('roles.run', 'defined') | list | length > 0) }}
{% endmacro %}

{% macro columns_like(found, pattern, used=[]) %}
  {% set names = [] %}
  {% for name in found.table.columns or [] if name not in used and modules.re.fullmatch(pattern, probe_sql.folded(name)) %}{% do names.append(name) %}{% endfor %}
  {{ return(names) }}
{% endmacro %}

{# The columns that may tell apart several lists under one guessed query. Requests that have ranks clash by themselves. #}
{% macro list_dividers(run, used, has_rank) %}
  {% set is_guess = 'query' in run.guessed %}
  {{ return({
    'test_sets': probe_sql.columns_like(run, 'dataset(name)?|benchmark|testset|fold', used) if is_guess else [],
    'requests': probe_sql.columns_like(run, '(impression|session|visit|slate|request|search|user)id|session|user', used) if is_guess and not has_rank else [],
    'days': probe_sql.columns_like(run, 'date|day|dt|ds') if is_guess and not has_rank else [],
  }) }}
{% endmacro %}

{# Those that may tell a truth's training rows from its test rows. #}
{% macro split_columns(truth) %}
  {{ return(probe_sql.columns_like(truth, '(data)?split|(sub|eval)?set|phase|partition|stage') if 'query' in truth.guessed else []) }}
{% endmacro %}

{% macro named_like_runs(found, used=[]) %}
  {% set words = 'run|model|system|algo(rithm)?|ranker|retriever|method|arm|variant|experiment|treatment|(ab|test)group' %}
  {% set is_settled = 'run' in found.roles or 'run' in found.used_keys or found.option ~ '.run' in found.used_keys %}
  {{ return([] if is_settled else probe_sql.columns_like(found, '(' ~ words ~ ')(name|id|version)?', used)) }}
{% endmacro %}

{# Runs that are merged clash if they have ranks. With scores, nothing else would show it. #}
{% macro unnamed_runs(run, used) %}{{ return(probe_sql.named_like_runs(run, used) if 'score' in run.roles else []) }}{% endmacro %}

{# The columns by which clicks may name one of several runs. #}
{% macro runs_of_clicks(clicks, runs) %}
  {{ return(probe_sql.named_like_runs(clicks) if runs[1:] or runs | selectattr('roles.run', 'defined') | list else []) }}
{% endmacro %}
