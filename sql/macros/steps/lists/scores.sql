{# The metrics' own SQL, as columns. #}
{% macro metric_aggregates(metrics) %}
  {% for metric in metrics if not probe_sql.is_of_lists_alone(metric) %}
    -- {{ metric.name.split() | join(' ') }}
    {% for part in ['numerator', 'denominator'] if metric[part] and part not in metric.of_list %}
    {{ probe_sql.verbatim(metric[part]) }} AS {{ part }}_{{ metric.no }},
    {% endfor %}
  {% endfor %}
{% endmacro %}

{# The names of those columns, and from `answers` on of the parts that are facts of the list. #}
{% macro part_names(metrics, with_lists=true) %}
  {% set names = [] %}
  {% for metric in metrics %}
    {% for part in ['numerator', 'denominator'] if metric[part] and (with_lists or part not in metric.of_list) %}{% do names.append(part ~ '_' ~ metric.no) %}{% endfor %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}

{% macro scores_step(view) %}{{ 'query_scores' if view.over == 'hits' else 'shown_scores' }}{{ view.suffix }}{% endmacro %}

{% macro scores(job, view) %}
  {% set table, keys = 'h' if view.over == 'hits' else 's', job.key.list + job.key.buckets %}
  {% set is_first = view.over == 'hits' and not view.suffix %}
  {% set found = probe_sql.score_evidence(job, view) if job.checks else '' %}
  {% set parts %}
    {{ probe_sql.metric_aggregates(view.metrics) }}
    {% if is_first and job.lists.only_relevant %}
    COUNT(CASE WHEN h.relevant THEN 1 END) AS relevant_items,
    {% endif %}
  {% endset %}
  {% call probe_sql.step(job, probe_sql.scores_step(view), "Each query's score. NULL counts as 0.") %}
  SELECT {{ probe_sql.pick(table, keys) }}{{ probe_sql.more(parts) }}{{ probe_sql.evidence(found) }}
    {% if view.over == 'hits' %}
  FROM hits{{ view.suffix }} AS h
    {% else %}
  FROM shown AS s
      {% if view.cut %}
  WHERE s.position <= {{ view.cut }}
      {% endif %}
    {% endif %}
  GROUP BY {{ probe_sql.columns_of(table, keys) }}
  {% endcall %}
{% endmacro %}
