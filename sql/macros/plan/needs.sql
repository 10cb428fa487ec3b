{#
  What a metric can declare in `needs`. Each is the column of that name, but for these:
    nonrelevant      the rows of a click log that were not clicked
    catalogue        s.catalogue and s.all_popularity
    nearness         s.steps and s.similarity
    category_pairs, embedding_pairs   with s.category_distance, s.embedding_distance
#}
{% macro needs_over(step) %}
  {{ return({
    'hits': ['hit_number', 'nonrelevant_above', 'ideal_position', 'relevant_count', 'nonrelevant_count', 'last_position',
      'freshness', 'candidates', 'nonrelevant'],
    'shown': ['grade', 'popularity', 'catalogue', 'nearness', 'category_pairs', 'embedding_pairs'],
  }[step]) }}
{% endmacro %}

{# The columns of --items from which a need can be met. #}
{% macro attributes_for() %}
  {{ return({'freshness': ['age', 'published'], 'nearness': ['parent', 'embedding'], 'category_pairs': ['category'], 'embedding_pairs': ['embedding']}) }}
{% endmacro %}

{# The needs that this job cannot meet, and why. The first that a metric has is the one that it is refused for. #}
{% macro obstacles(job) %}
  {% set found = {} %}
  {% set described = job.given.catalogue.columns if job.given.catalogue else {} %}
  {% set of_nonrelevant = ['nonrelevant', 'nonrelevant_above', 'nonrelevant_count'] %}
  {% if job.shape == 'rankings' %}
    {% do found.update(dict.fromkeys(['every_rank', 'candidates'], 'needs the rank of every answer: --ranks or --scores.')) %}
    {% if job.slices | selectattr('is_bucket') | list %}
      {% do found.update(dict.fromkeys(['all_shown', 'own_relevance', 'relevant_count'] + of_nonrelevant,
        'does not split by the popularity of the relevant items (--by popularity).')) %}
    {% endif %}
  {% else %}
    {% do found.update(dict.fromkeys(['whole_lists', 'freshness'] + of_nonrelevant, 'needs whole lists (--rankings).')) %}
    {% do found.update(own_relevance='has a min_grade, and ranks have no grades.') %}
    {% do found.update(last_position='needs the length of a list: give --rankings, or a cutoff such as @10 in its place.') %}
    {% if not probe_sql.candidates_from(job) %}
      {% do found.update(candidates='needs the number of candidates: give --candidates N, a candidates column, --graph, --items or --popularity.') %}
    {% elif probe_sql.candidates_from(job) == 'graph' and (probe_sql.lacking(job.sources, 'head') or not job.options.side and probe_sql.lacking(job.sources, 'side')) %}
      {% do found.update(candidates='needs the number of candidates, which a graph gives only for ranks with a triple and a side (-c head=, -c side= or --side).') %}
    {% endif %}
  {% endif %}

  {% if not probe_sql.size_from(job) %}
    {% do found.setdefault('size', 'needs the catalogue: give --items, --popularity or --candidates N.') %}
  {% endif %}
  {% for need in ['popularity', 'catalogue'] if not job.given.popularity %}
    {% do found.setdefault(need, 'needs --popularity.') %}
  {% endfor %}
  {% for need, roles in probe_sql.attributes_for().items() %}
    {% if not roles | select('in', described) | list %}
      {% do found.setdefault(need, 'needs --items with a column ' ~ roles | join(' or ') ~ ' (-c ' ~ roles[0] ~ '=).') %}
    {% elif 'embedding' in roles and 'embedding' in described and not probe_sql.spelling('dot') %}
      {% do found.setdefault(need, 'on embeddings needs vector arithmetic, which probe-sql does not have on ' ~ probe_sql.dialect() ~ '.') %}
    {% endif %}
  {% endfor %}
  {% if job.select == 'history' and 'age' not in described and job.options.as_of == 'now' %}
    {% do found.setdefault('freshness', 'changes from day to day, so needs a fixed --as-of to be kept with --into.') %}
  {% endif %}
  {{ return(found) }}
{% endmacro %}

{#
  What the metrics need between them:
    columns      of `hits` and `shown`
    unclicked    whether a log's unclicked rows are judgments
    list_length  whether a list's last position is read
    sizes        the cutoffs within which a list's items are counted
    emptiness    the names of the metrics that ask whether a list is empty
    depth, shown_depth   the deepest position that is looked at; none for all
    views        the steps that score the queries
#}
{% macro plan_needs(job) %}
  {% set on_lists = ['hit_number', 'relevant_count'] if job.over.predictions and job.shape == 'rankings' else [] %}
  {% set columns = job.aggregates | map(attribute='needs') | sum(start=on_lists) | unique | list %}
  {% set cutoffs, sizes, emptiness = [], [], [] %}
  {% for metric in job.metrics %}
    {% set facts = metric.get('of_list', {}).values() | list %}
    {% do cutoffs.append(metric.k) if not probe_sql.is_of_lists_alone(metric) %}
    {% do sizes.append(metric.k) if 'size' in facts and metric.k not in sizes %}
    {% do emptiness.append(metric.name) if 'emptiness' in facts %}
  {% endfor %}
  {% set shown_cutoffs = (job.over.shown + job.over.catalogue) | map(attribute='k') | list %}
  {% set depth = none if job.over.predictions or none in cutoffs or not cutoffs else cutoffs | max %}
  {% set shown_depth = none if none in shown_cutoffs or not shown_cutoffs else shown_cutoffs | max %}
  {% set with_unclicked = [] %}
  {% for metric in job.aggregates if probe_sql.needs_unclicked(metric, job.options.min_grade) %}{% do with_unclicked.append(metric) %}{% endfor %}
  {% set unclicked = with_unclicked | length > 0 or job.options.min_grade == 0 %}
  {{ return({
    'columns': columns,
    'unclicked': unclicked,
    'list_length': 'last_position' in columns or job.select == 'bias' or on_lists | length > 0 or (sizes | length > 0 and probe_sql.is_sorted(job)),
    'sizes': sizes,
    'emptiness': emptiness,
    'depth': depth,
    'shown': shown_cutoffs | length > 0,
    'shown_depth': shown_depth,
    'max_grade': job.aggregates | map(attribute='max_grade') | reject('none') | min | default(none),
    'every_rank': job.aggregates | selectattr('refuses_misses') | map(attribute='name') | list,
    'views': probe_sql.plan_views(job, {'hits': depth, 'shown': shown_depth}, unclicked),
  }) }}
{% endmacro %}

{# It reads no judgment. #}
{% macro is_of_lists_alone(metric) %}
  {% set of_list = metric.get('of_list', {}) %}
  {{ return('numerator' in of_list and ('denominator' in of_list or not metric.denominator)) }}
{% endmacro %}

{% macro needs_unclicked(metric, min_grade) %}
  {{ return(metric.needs | select('in', ['nonrelevant', 'nonrelevant_above', 'nonrelevant_count', 'grade']) | list | length > 0
    or 0 in (min_grade, metric.min_grade)) }}
{% endmacro %}

{#
  A view is `hits` or `shown` as some metrics see it, with the step that scores them. The built-in
  metrics apply their own k and relevance, and so share the first. Any other sees just what it
  would see alone: the lists cut at its k, and unclicked rows only if it needs them. A min_grade,
  or an `above` that clashes with another's, makes a view too.
#}
{% macro plan_views(job, depths, has_unclicked) %}
  {% set min_grade, is_list = job.options.min_grade, job.shape == 'rankings' %}
  {% set views = [{'over': 'hits', 'min_grade': min_grade, 'cut': none, 'clicked_only': false, 'above': {}, 'metrics': [], 'suffix': ''}] %}
  {% for metric in job.aggregates %}
    {# A sort keeps the whole of a tie that reaches past the depth. #}
    {% set is_cut = is_list and metric.k == depths[metric.over] and (metric.over == 'shown' or not probe_sql.is_sorted(job)) %}
    {% set wanted = {
      'over': metric.over,
      'min_grade': min_grade if metric.min_grade is none else metric.min_grade,
      'cut': none if metric.is_built_in or is_cut else metric.k,
      'clicked_only': has_unclicked and not (job.truth or metric.is_built_in or metric.over == 'shown' or probe_sql.needs_unclicked(metric, min_grade)),
    } %}
    {% set fitting = [] %}
    {% for view in views if dict(view, **wanted) == view and dict(view.above, **metric.above) == dict(metric.above, **view.above) %}
      {% do fitting.append(view) %}
    {% endfor %}
    {% if not fitting %}
      {% set earlier = views | selectattr('over', 'eq', metric.over) | list | length %}
      {% do views.append(dict(wanted, above={}, metrics=[], suffix='_' ~ (earlier + 1) if earlier else '')) %}
    {% endif %}
    {% set view = fitting | first | default(views[-1]) %}
    {% do view.metrics.append(metric) %}
    {% do view.above.update(metric.above) %}
  {% endfor %}
  {{ return(views) }}
{% endmacro %}
