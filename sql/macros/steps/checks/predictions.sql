{# The checks of predictions, once their candidates and targets have been looked up. #}

{#
  `bad_list` says why a row refuses the job, or counts towards --max-bad. Of those rows, one that
  `is_bad` is left out of every metric; the others only of the metrics that cannot score them.
#}
{% macro check_ranked(job) %}
  {% set has_candidates, is_closed = job.lookups.candidates_from, job.lookups.is_closed %}
  {% set kept = probe_sql.supersede(job, 'ranked', 'unchecked_ranks') | reject('in', ['problem', 'candidates']) | list %}
  {% set added = probe_sql.those({'candidates': has_candidates, 'is_bad': job.options.max_bad, 'bad_list': true, 'problem': true}) %}
  {% set unscorable %}
    {%- for name in job.needs.every_rank[:1] %}
      WHEN r.position IS NULL THEN {{ probe_sql.constant('has no rank, and ' ~ name ~ ' has no value for a miss') }}
    {%- endfor %}
    {%- if has_candidates %}
      WHEN r.position > r.candidates
        THEN {{ probe_sql.message('has rank {r.position} among only {' ~ probe_sql.bigint('r.candidates') ~ '} candidates (--candidates, or -c candidates=)') }}
    {%- endif -%}
  {% endset %}
  {% call probe_sql.step(job, 'ranked', 'Check: what is wrong with each prediction.', kept + added) %}
  SELECT
    {{ probe_sql.carry('r', kept) }}
    {% if has_candidates %}
    CASE WHEN r.position IS NULL OR r.position <= r.candidates THEN r.candidates END AS candidates,
    {% endif %}
    {% if job.options.max_bad %}
    CASE WHEN r.problem IS NOT NULL THEN 1 ELSE 0 END AS is_bad,
    {% endif %}
    'a row ' || CASE
      WHEN r.problem IS NOT NULL
        THEN {% if job.shape == 'scores' %}{{ probe_sql.message('of ({r.head}, {r.relation}, {r.tail}) ') }} || {% endif %}r.problem
      {{ unscorable }}
    END AS bad_list,
    {% if is_closed %}
    CASE WHEN f.head IS NULL AND r.problem IS NULL
      THEN {{ probe_sql.message("the triple ({r.head}, {r.relation}, {r.tail}) is in none of the graph's files, whose ids look like "
        ~ '"{g.example_item}" and "{g.example_relation}". ' ~ "Use the graph's own ids, or add --allow-unmatched.") }}
    END AS problem
    {% else %}
    {{ probe_sql.text('NULL') }} AS problem
    {% endif %}
  FROM unchecked_ranks AS r
    {% if is_closed %}
  LEFT JOIN facts AS f ON {{ probe_sql.same('f', 'r', ['head', 'relation', 'tail']) }}
  CROSS JOIN graph_checks AS g
    {% endif %}
  {% endcall %}
{% endmacro %}

{% macro rival_evidence(job, properties) %}
  {% set of_answer %}
      WHEN MAX(o.copies) IS NULL THEN 'has no score for its own answer (-c candidate=)'
      WHEN MAX(o.copies) > 1 THEN 'scores its own answer more than once. Tell runs and seeds apart with -c run= and -c seed='
  {% endset %}
    {{ probe_sql.unplaced_rows(job, properties, of_answer) }}
    COALESCE(MIN(r.problem), CASE
      {{ of_answer }}
      {{ probe_sql.when_not_constant(job, properties) }}
    END) AS problem,
{% endmacro %}

{% macro repeated_fact_evidence() %}
    COALESCE(r.problem, CASE WHEN r.copies > 1
      THEN {{ probe_sql.message('({r.head}, {r.relation}, {r.tail}) is ranked more than once. Tell runs and seeds apart with -c run= and -c seed=.') }}
    END) AS problem,
{% endmacro %}

{# On lists. A bad list can put a filtered rank below 1. #}
{% macro check_predictions(job) %}
  {% set has_candidates = job.lookups.candidates_from %}
  {% set kept = probe_sql.supersede(job, 'predictions', 'unchecked_predictions') | reject('in', ['position', 'candidates']) | list %}
  {% call probe_sql.step(job, 'predictions', 'Check: each filtered rank is among its candidates.') %}
  SELECT
    {{ probe_sql.carry('p', kept) }}
    {% if has_candidates %}
    CASE WHEN p.candidates >= 1 THEN p.candidates END AS candidates,
    CASE WHEN p.candidates < 1 OR (p.missed = 0 AND p.position > p.candidates)
      THEN {{ probe_sql.message('item {p.item_id} has filtered rank {' ~ probe_sql.bigint('p.position') ~ '} among only {'
        ~ probe_sql.bigint('p.candidates') ~ '} candidates. Give the size of the catalogue with --candidates.') }}
    END AS problem,
    {% endif %}
    CASE WHEN p.position >= 1 THEN p.position END AS position
  FROM unchecked_predictions AS p
  {% endcall %}
{% endmacro %}

{% macro checks_list_ranks(job) %}{{ return(job.checks and job.shape == 'rankings' and job.lookups.candidates_from) }}{% endmacro %}

{% macro checks_targets(job) %}{{ return(job.checks and job.lookups.weighted_by and not job.options.allow_unmatched) }}{% endmacro %}

{% macro checks_predictions(job) %}{{ return(probe_sql.checks_list_ranks(job) or probe_sql.checks_targets(job)) }}{% endmacro %}

{% macro group_evidence(job) %}
  {% if probe_sql.checks_targets(job) %}
    MIN(p.item_id) AS example_item,
  {% endif %}
  {% if probe_sql.checks_list_ranks(job) %}
    MIN(p.problem) AS problem,
  {% endif %}
{% endmacro %}

{% macro check_targets(job) %}
  {% if not probe_sql.checks_targets(job) %}{{ return(none) }}{% endif %}
  {% set of_source = probe_sql.over('g', job.key.run | select('eq', 'source_no') | list) %}
  {% set columns = probe_sql.supersede(job, 'prediction_groups', 'unchecked_groups') %}
  {% set tables = {'popularity': ('popularity_checks', job.lookups.popularity), 'degree': ('graph_checks', job.given.train)} %}
  {% call probe_sql.step(job, 'prediction_groups', 'Check: most targets are found where their popularity is looked up.') %}
  SELECT
    {{ probe_sql.carry('g', columns) }}
    CASE
    {% if probe_sql.checks_list_ranks(job) %}
      WHEN g.problem IS NOT NULL THEN g.problem
    {% endif %}
    {% for column in job.lookups.weighted_by %}
      {% set checks, table = tables[column] %}
      WHEN 2 * SUM(CASE WHEN g.{{ column }} IS NULL THEN 0 ELSE g.n END) {{ of_source }} < SUM(g.n) {{ of_source }}
        THEN {{ probe_sql.message('under half of the targets are in {table}: ids look like '
          ~ '"{MIN(CASE WHEN g.' ~ column ~ ' IS NULL THEN g.example_item END) ' ~ of_source ~ '}" here and "{' ~ checks ~ '.example_item}" there. '
          ~ 'Spell them alike, or add --allow-unmatched.', table=table.label) }}
    {% endfor %}
    END AS problem
  FROM unchecked_groups AS g
    {% for column in job.lookups.weighted_by %}
  CROSS JOIN {{ tables[column][0] }} AS {{ tables[column][0] }}
    {% endfor %}
  {% endcall %}
{% endmacro %}
