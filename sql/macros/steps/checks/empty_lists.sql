{#
  A search with no results leaves no impressions, so a plain log of them would say that there are none.
  Where nothing else shows the empty lists, a source must prove that it logs them, by having one.
#}

{# The numbers of the sources that must. Stored history has been through this check. #}
{% macro doubts_empty_lists(job) %}
  {% set conditions, doubted = job.conditions, [] %}
  {% set counts_requests = job.requests and job.options.queries != 'listed' %}
  {% set counts_judged = job.lists.queries == 'judged' and (conditions.truth_vouches or not conditions.needs_list) %}
  {% if job.checks and job.needs.emptiness and not (counts_requests or counts_judged or job.continues) %}
    {% for table in job.sources %}{% do doubted.append(loop.index) if not table.has_empty_lists %}{% endfor %}
  {% endif %}
  {{ return(doubted) }}
{% endmacro %}

{# Of a row l of `lists`. One that a filter emptied proves nothing; nor does a join's miss, whose counts are 0 on ClickHouse. #}
{% macro is_logged_empty(job) -%}
  CASE WHEN {{ 'l.has_list > 0' if job.requests else 'l.query_id IS NOT NULL' }} AND l.problem IS NULL
      AND l.{{ 'logged_rows' if job.conditions.removes_items else 'item_rows' }} = 0 THEN 1 ELSE 0 END
{%- endmacro %}

{% macro when_no_list_is_empty(job, of_source) -%}
  WHEN s.source_no IN ({{ probe_sql.doubts_empty_lists(job) | join(', ') }}) AND SUM(t.empty_lists) {{ of_source }} = 0
          THEN {{ probe_sql.message('{metric} cannot be told from these rows, as a search with no results leaves none. {advice}', metric=job.needs.emptiness[0],
            advice='Count every request: leave out --queries listed.' if job.options.queries == 'listed'
              else 'Give a table with a row for every search as --requests. If no search is missing here, that may be this same one.') }}
{%- endmacro %}
