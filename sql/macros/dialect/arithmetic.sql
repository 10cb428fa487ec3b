{# Small expressions that mean the same on every engine. #}

{# For a numerator that may not be a double yet: some engines round other quotients. Empty over 0. #}
{% macro ratio(numerator, denominator) -%}
  {{ probe_sql.double(numerator) }} / NULLIF({{ denominator }}, 0)
{%- endmacro %}

{# LEAST treats NULL differently from engine to engine. #}
{% macro smaller(first, second) -%}
  CASE WHEN {{ first }} < {{ second }} THEN {{ first }} ELSE {{ second }} END
{%- endmacro %}

{% macro flag(condition) -%}
  CASE WHEN {{ condition }} THEN 1 ELSE 0 END
{%- endmacro %}

{# True for NULL too, which NOT alone would let pass. #}
{% macro unless(condition) -%}
  NOT COALESCE({{ condition }}, FALSE)
{%- endmacro %}

{# True for NULL and NaN too. #}
{% macro outside(value, low, high) -%}
  NOT COALESCE({{ value }} BETWEEN {{ low }} AND {{ high }}, FALSE)
{%- endmacro %}

{# An underflow is an error on PostgreSQL. #}
{% macro exp(power) -%}
  CASE WHEN {{ power }} < -300 THEN 0 ELSE EXP({{ power }}) END
{%- endmacro %}

{% macro floor_of(value, divisor) -%}
  {{ probe_sql.bigint('FLOOR(' ~ probe_sql.double(value) ~ ' / ' ~ divisor ~ ')') }}
{%- endmacro %}

{% macro remainder(value, divisor) -%}
  ({{ value }} - {{ divisor }} * {{ probe_sql.floor_of(value, divisor) }})
{%- endmacro %}

{# Whole numbers are exact in a double up to here, and PROBE's powers of them stay finite. #}
{% macro largest() %}{{ return(10 ** 15) }}{% endmacro %}
