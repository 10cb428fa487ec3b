{#
  The columns that identify things, as lists of names. A key that would be constant is left out.
    run_keys       a run: its source, if there are several, and its run column, if there is one
    seeded_run_keys  the same, and the training seed where that tells predictions apart
    list_keys      a list
    property_keys  what must be one value for a whole list
    carried_keys   a row of the result, in the steps before `totals`
    result_keys    the same from `totals` on, where the source is always there
#}
{% macro plan_keys(job, named_sources) %}
  {% set tables = job.sources + ([job.truth] if job.get('truth') else []) + ([job.popularity] if job.popularity else []) + job.triples
    + ([job.catalogue] if job.catalogue else []) %}
  {% set run = ['run'] * probe_sql.any_has(job.sources, 'run') + ['seed'] * job.by_seed %}
  {% set run_keys = (['source_no'] if job.sources | length > 1 else []) + run %}
  {% set slices = job.slices %}
  {% set slice_keys = slices | map(attribute='alias') | list %}
  {% set reads_seed = not job.by_seed and (job.from_scores or job.hide | length > 0) and probe_sql.any_has(job.sources, 'seed') %}
  {% set period = ['period_no'] if job.every else [] %}
  {% set amounts = (['weight'] if probe_sql.any_has(job.sources, 'weight') else [])
    + (['candidates'] if job.candidates_from == 'column' else []) %}
  {% do probe_sql.require(job.sources, amounts + ['time'] * job.reads_time + ['seed'] * job.by_seed + ['unit'] * job.reads_unit) %}
  {% set query = [] if not job.per_query else ['query_id'] if job.shape == 'rankings' or job.compares or job.by_seed else ['query_id', 'row_no'] %}
  {% set integer_query = probe_sql.all_integers(tables, ['query'])
    and (job.shape == 'rankings' or not job.identified or job.sources | rejectattr('columns.query', 'defined') | list | length == 0) %}
  {% set names = {'weight': 'weight', 'unit': 'unit', 'candidates': 'number of candidates'} %}
  {% for slice in slices %}{% do names.update({slice.alias: probe_sql.plain(slice.name)}) %}{% endfor %}
  {% do job.update({
    'tables': tables,
    'named_sources': named_sources or job.sources | length > 1,
    'integer': {
      'query': integer_query,
      'item': probe_sql.all_integers(tables, ['item', 'head', 'tail', 'candidate', 'parent']),
      'relation': probe_sql.all_integers(tables, ['relation']),
    },
    'unit_keys': ['unit'] * job.has_moments, 'amounts': amounts, 'period_keys': period,
    'time_keys': (['seconds'] if job.every or job.last else []) + (['is_date'] if job.every and job.timezone else []),
    'run_keys': run_keys,
    'seeded_run_keys': run_keys + ['seed'] * reads_seed,
    'list_keys': run_keys + ['query_id'],
    'truth_keys': (run_keys if job.get('truth_from') == 'rankings' else []) + ['query_id'],
    'property_keys': job.read_slices | map(attribute='alias') | list + amounts + ['unit'] * job.reads_unit,
    'property_names': names,
    'carried_keys': run_keys + period + slice_keys + query,
    'result_run_keys': ['source_no'] + run,
    'result_keys': ['source_no'] + run + period + slice_keys + query,
    'text_keys': run + slices | rejectattr('integer') | map(attribute='alias') | list
      + ([] if integer_query or not job.get('identified', true) else ['query_id']),
  }) %}
{% endmacro %}

{# `by` is a list of columns, or maps each slice's name to its SQL. #}
{% macro plan_slices(job, by) %}
  {% set taken = ['run', 'metric', 'value', 'n', 'numerator', 'denominator', 'skipped', 'problem']
    + (['se', 'df', 'low', 'high', 'sd', 'seeds', 'baseline', 'diff', 'wins', 'ties', 'losses'] if job.ci or job.compares or job.by_seed else []) + ['query'] * job.per_query + (['period'] if job.every else []) %}
  {% set slices = [] %}
  {% for name in (by | list if by is mapping else probe_sql.listed(by)) %}
    {% if name | lower in taken %}
      {{ probe_sql.refuse('--by ' ~ name ~ ': the result already has a column of that name. Give the slice another, as in --by my_' ~ name ~ '=' ~ name ~ '.') }}
    {% endif %}
    {% do taken.append(name | lower) %}
    {% set sql = by[name] if by is mapping else name %}
    {% set is_bucket = sql | lower == 'popularity' and (job.popularity is not none or job.has_train) %}
    {% set index = slices | rejectattr('is_bucket') | list | length %}
    {% set types = [] %}
    {% for table in job.sources if not is_bucket %}{% do types.append(table.slices[index].type if table.slices else 'unknown') %}{% endfor %}
    {% do slices.append({'name': name, 'alias': 'slice_' ~ loop.index, 'integer': is_bucket or types | unique | list == ['integer'],
      'sql': sql, 'type': 'unknown', 'is_bucket': is_bucket}) %}
  {% endfor %}
  {% do job.update({
    'slices': slices, 'read_slices': slices | rejectattr('is_bucket') | list,
    'bucket_keys': slices | selectattr('is_bucket') | map(attribute='alias') | list,
  }) %}
{% endmacro %}
