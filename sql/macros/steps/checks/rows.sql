{#
  The checks of a run's rows. Each step takes the name of the one that it checks, and adds a
  `problem`. A value that fails is emptied, so that no later step trips over it.
#}

{% macro check_inputs(job) %}
  {% do probe_sql.check_ranking_rows(job) if job.shape == 'rankings' else probe_sql.check_rank_rows(job) %}
  {% do probe_sql.check_popularity_rows(job) if job.lookups.popularity %}
{% endmacro %}

{# The columns that a check hands on as they are. #}
{% macro unchanged(columns, emptied) %}
  {% set kept = [] %}
  {% for name in columns if name not in emptied + ['unread', 'page_problem'] and not name.startswith('written_') %}{% do kept.append(name) %}{% endfor %}
  {{ return(kept) }}
{% endmacro %}

{% macro check_ranking_rows(job) %}
  {% set orders = job.lists.orders %}
  {% set is_fractional = 'rank' in orders and not probe_sql.all_typed(job.sources, ['rank'], ['integer']) %}
  {% set checks_grade = not job.truth and not probe_sql.all_typed(job.sources, ['grade'], ['boolean']) %}
  {% set emptied = job.key.logged_amounts + probe_sql.those({'position': is_fractional, 'grade': checks_grade}) %}
  {% set columns = probe_sql.supersede(job, 'ranking_rows', 'unchecked_rows', probe_sql.spelling('inlined')) %}
  {% set kept = probe_sql.unchanged(columns, emptied) %}
  {% call probe_sql.step(job, 'ranking_rows', 'Check: what is wrong with each row.', kept + emptied + probe_sql.untimed_column(job) + ['problem'], probe_sql.scan_as(job.sources)) %}
  SELECT
    {{ probe_sql.carry('r', kept) }}
    {% if is_fractional %}
    CASE WHEN {{ probe_sql.valid_rank(true) }} THEN {{ probe_sql.bigint('r.position') }} END AS position,
    {% endif %}
    {% if checks_grade %}
    CASE WHEN {{ probe_sql.valid_grade() }} THEN r.grade END AS grade,
    {% endif %}
    {{ probe_sql.checked_amounts(job) }}
    {% call probe_sql.row_problem(job) %}
    {% if probe_sql.counts_queryless(job) %}
      WHEN r.query_id IS NULL THEN {{ probe_sql.message('one of item "{r.item_id}"') }}
    {% endif %}
    {% if 'unread' in columns %}
      WHEN r.unread IS NOT NULL THEN {{ probe_sql.unread_message() }}
    {% endif %}
    {% for order in orders %}
      WHEN r.item_id IS NULL AND r.written_{{ order }} IS NOT NULL
        THEN {{ probe_sql.message('has no item at {order} {r.written_' ~ order ~ '} (-c item=)', order=order) }}
    {% endfor %}
      WHEN r.item_id IS NOT NULL{% for order in orders %} AND r.written_{{ order }} IS NULL{% endfor %}
        THEN {{ probe_sql.message('has no {order} for item {r.item_id} (-c {first}=)', order=orders | join(' or '), first=orders[0]) }}
      {{ probe_sql.when_padded(job, job.sources, ['query']) }}
      {{ probe_sql.when_bad_rank(job, is_fractional) if 'rank' in orders }}
      {{ probe_sql.when_bad_score('r.written_score IS NOT NULL') if 'score' in orders }}
    {% if 'page_problem' in columns %}
      WHEN r.item_id IS NOT NULL AND r.page_problem IS NOT NULL THEN r.page_problem
    {% endif %}
    {% if checks_grade %}
      WHEN r.written_grade IS NOT NULL AND {{ probe_sql.unless(probe_sql.valid_grade()) }}
        THEN {{ probe_sql.bad_grade_message() }}
    {% endif %}
    {% endcall %}
  FROM unchecked_rows AS r
  {% endcall %}
{% endmacro %}

{% macro check_rank_rows(job) %}
  {% set name, ranks, of_scores = probe_sql.rank_source(job), job.ranks, job.shape == 'scores' %}
  {% set emptied = job.key.logged_amounts + probe_sql.those({'position': not of_scores}) %}
  {% set kept = probe_sql.unchanged(probe_sql.supersede(job, name, 'unchecked_rows', probe_sql.spelling('inlined')), emptied) %}
  {% call probe_sql.step(job, name, 'Check: what is wrong with each row.', kept + emptied + probe_sql.untimed_column(job) + ['problem'], probe_sql.rank_scan(job)) %}
  SELECT
    {{ probe_sql.carry('r', kept) }}
    {% if not of_scores %}
    CASE WHEN {{ probe_sql.valid_rank(false) }} THEN r.position END AS position,
    {% endif %}
    {{ probe_sql.checked_amounts(job) }}
    {% call probe_sql.row_problem(job) %}
    {% if of_scores %}
      {% set stays = ' AND r.is_removed = 0' if job.conditions.removes_items else '' %}
      WHEN r.candidate IS NULL{{ stays }} THEN 'has no candidate (-c candidate=)'
      {{ probe_sql.when_bad_score('r.candidate IS NOT NULL' ~ stays) }}
    {% else %}
      {{ probe_sql.when_bad_rank(job, false) }}
    {% endif %}
    {% if ranks.reads_triples %}
      WHEN r.head IS NULL OR r.relation IS NULL OR r.tail IS NULL
        THEN {{ probe_sql.message('has an incomplete triple ({r.head}, {r.relation}, {r.tail})') }}
    {% endif %}
    {% if ranks.reads_side and not job.options.side %}
      WHEN r.side IS NULL
        THEN {{ probe_sql.message('has side "{r.written_side}", which is not head, tail, h or t (-c side=)') }}
    {% elif ranks.reads_item %}
      WHEN r.item_id IS NULL THEN 'has no item (-c item=)'
    {% endif %}
    {% if job.key.unit and ranks.identified and not ranks.reads_triples %}
      WHEN r.query_id IS NULL THEN 'has no query (-c query=), or no side that is head, tail, h or t'
    {% endif %}
    {% endcall %}
  FROM unchecked_rows AS r
  {% endcall %}
{% endmacro %}

{# From the cases of a `call` block, and then those of the row's time and amounts. #}
{% macro row_problem(job) %}
  {% set cases = caller() %}
    {{ probe_sql.unplaced_row(job, cases) }}
    CASE
    {{ cases }}
      {{ probe_sql.when_bad_property(job) }}
    END AS problem
{% endmacro %}

{% macro valid_rank(is_whole) -%}
  r.position BETWEEN 1 AND {{ probe_sql.largest() }}{% if is_whole %} AND r.position = FLOOR(r.position){% endif %}
{%- endmacro %}

{% macro when_bad_rank(job, is_whole) -%}
  {%- set advice = 'If positions start at 0, add --first-rank 0' if job.options.first_rank else 'Positions start at 0' -%}
  WHEN r.position < 1
        THEN {{ probe_sql.message('has position {r.written_rank}, before the first. {advice}', advice=advice) }}
      WHEN r.written_rank IS NOT NULL AND {{ probe_sql.unless(probe_sql.valid_rank(is_whole)) }}
        THEN {{ probe_sql.message('has rank "{r.written_rank}", which is not a {whole}number up to 1e15 (-c rank=, or -c score= for scores)',
          whole='whole ' if is_whole else '') }}
{%- endmacro %}

{% macro when_bad_score(is_expected) -%}
  WHEN {{ is_expected }} AND {{ probe_sql.outside('r.score', '-' ~ probe_sql.spell('infinity'), probe_sql.spell('infinity')) }}
        THEN {{ probe_sql.message('has score "{r.written_score}", which is not a number (-c score=)') }}
{%- endmacro %}

{% macro valid_grade(max_grade=none) -%}
  r.grade BETWEEN {{ -probe_sql.largest() }} AND {{ max_grade or probe_sql.largest() }}
{%- endmacro %}

{% macro bad_grade_message(max_grade=none, written='r.written_grade') -%}
  {{ probe_sql.message('has grade "{' ~ written ~ '}", which is not true, false, yes, no or a number up to {limit} (-c grade=EXPR)', limit=max_grade or '1e15') }}
{%- endmacro %}

{% macro unread_message() -%}
  {{ probe_sql.message('has "{r.unread}" where an array of items should be. For objects, name the id, as in -c item=results.id; for ids between spaces, -c "item=string_split(COLUMN, \' \')"; for one row per item, map -c rank=, and put a path into an object in parentheses') }}
{%- endmacro %}

{% macro lowest_amount(role) %}{{ 0 if role == 'weight' else 1 }}{% endmacro %}

{% macro checked_amounts(job) -%}
  {% for role in job.key.logged_amounts %}
    CASE WHEN r.{{ role }} BETWEEN {{ probe_sql.lowest_amount(role) }} AND {{ probe_sql.largest() }} THEN r.{{ role }} END AS {{ role }},
  {% endfor %}
{%- endmacro %}

{% macro bad_time_message() -%}
  {{ probe_sql.message('has time "{r.written_time}", which is not a timestamp, ISO 8601 text or an epoch number (-c time=)') }}
{%- endmacro %}

{% macro when_bad_property(job) -%}
  {% if job.filters.reads_time %}
      WHEN r.seconds IS NULL
        THEN {{ probe_sql.bad_time_message() }}
  {% endif %}
  {% for role in job.key.logged_amounts %}
      WHEN {{ probe_sql.outside('r.' ~ role, probe_sql.lowest_amount(role), probe_sql.largest()) }}
        THEN {{ probe_sql.message('has {role} "{r.written_' ~ role ~ '}", which is not a number from {low} to 1e15 (-c {role}=)',
          role=role, low=probe_sql.lowest_amount(role)) }}
  {% endfor %}
{%- endmacro %}

{% macro varies(name) %}MIN(r.{{ name }}) <> MAX(r.{{ name }}) OR COUNT(r.{{ name }}) NOT IN (0, COUNT(*)){% endmacro %}

{# Cases for an aggregate over the rows r of one list or prediction. #}
{% macro when_not_constant(job, names, whole='a whole list') -%}
  {% set wording = {'candidates': 'number of candidates', 'query_text': 'text (-c text=)', 'unit_id': 'unit', 'list_kind': 'kind of list'} %}
  {% for slice in job.slices %}{% do wording.update({slice.alias: slice.name}) %}{% endfor %}
  {% for name in names %}
    {% set low, high = 'MIN(r.' ~ name ~ ')', 'MAX(r.' ~ name ~ ')' %}
      WHEN {{ probe_sql.varies(name) }}
        THEN {{ probe_sql.message('has more than one {what} ("{' ~ high ~ '}" and "{NULLIF(' ~ low ~ ', ' ~ high ~ ')}"), which must be one value for {whole}{advice}',
          what=wording.get(name, name), whole=whole, advice=probe_sql.advice_on_page_slice(job, name)) }}
  {% endfor %}
{%- endmacro %}
