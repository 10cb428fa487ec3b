"""How each engine turns an array into rows, keeping a row for an empty one."""

ARRAYS: dict[str, dict[str, object]] = {
    # {0} is the table and {1} the array. It gains list_element, and list_place.
    "unnested": {
        "duckdb": "(SELECT *, UNNEST(CASE WHEN LEN({1}) > 0 THEN {1} ELSE [NULL] END) AS list_element, "
        "UNNEST(RANGE(1, LEN({1}) + 1)) AS list_place FROM {0}) AS source",
        "postgres": "{0} LEFT JOIN LATERAL UNNEST({1}) WITH ORDINALITY "
        "AS e (list_element, list_place) ON TRUE",
        "trino": "{0} LEFT JOIN UNNEST(TRANSFORM({1}, x -> ROW(x))) WITH ORDINALITY "
        "AS e (list_element, list_place) ON TRUE",
        "spark databricks": "{0} LATERAL VIEW OUTER POSEXPLODE({1}) e AS list_place, list_element",
        "bigquery": "{0} LEFT JOIN UNNEST({1}) AS list_element WITH OFFSET AS list_place",
        # Under their own names, such as path and value, its columns would clash with the table's.
        "snowflake": "{0}, LATERAL FLATTEN(INPUT => {1}, OUTER => TRUE) "
        "AS e (list_seq, list_key, list_path, list_place, list_element, list_this)",
        "clickhouse": "{0} LEFT ARRAY JOIN {1} AS list_element, arrayEnumerate({1}) AS list_place",
        "redshift": "(SELECT *, {1} AS list_array FROM {0}) AS source "
        "LEFT JOIN source.list_array AS list_element AT list_place ON TRUE",
    },
    # From 1, and NULL for an empty array.
    "place": {
        "*": "list_place + 1",
        "duckdb postgres trino": "list_place",
        "clickhouse": "NULLIF(list_place, 0)",
    },
    # {0} is empty, or the path of a field, such as ".doc.id"; {1} is the same as ", 'doc', 'id'".
    "element": {
        "*": "list_element{0}",
        "clickhouse": "CASE WHEN list_place > 0 THEN list_element{0} END",
        # Left a VARIANT, as text would round a score.
        "snowflake": "STRIP_NULL_VALUE(GET_PATH(OBJECT_CONSTRUCT('e', list_element), 'e{0}'))",
        # By default a path is read in lower case, and finds no docId.
        "redshift": """NULLIF(JSON_EXTRACT_PATH_TEXT('{{"e":' || JSON_SERIALIZE(list_element) || '}}', 'e'{1}), '')""",
    },
    # Where an array's type does not say whether it holds objects, or is an array at all: its text, for the checks.
    "untyped_array": {
        "*": "",
        "snowflake": "CAST({0} AS VARCHAR)",
        # An array may be longer than any text.
        "redshift": "CASE WHEN GET_ARRAY_LENGTH({0}) > 0 THEN '[...]' ELSE JSON_SERIALIZE({0}) END",
    },
    # Whether the type for JSON is also the one for arrays.
    "json_is_array": {"*": False, "redshift": True},
    # JSON text as an array of JSON values. pandas writes its lists with single quotes, NumPy's have no commas, and PostgreSQL's have braces.
    "json_array": {
        "duckdb": "JSON_EXTRACT(CASE WHEN {0} LIKE '{{%}}' AND {0} NOT LIKE '%:%' "
        "THEN CAST(TO_JSON(TRY_CAST('[' || CAST({0} AS VARCHAR)[2:-2] || ']' AS VARCHAR[])) AS VARCHAR) WHEN JSON_VALID({0}) THEN CAST({0} AS VARCHAR) "
        r"WHEN REGEXP_FULL_MATCH({0}, '\[\s*((-?\d+|''[^'']*'')\s*)+\]') "
        r"THEN CAST(TO_JSON([TRIM(e, '''') FOR e IN REGEXP_EXTRACT_ALL({0}, '-?\d+|''[^'']*''')]) AS VARCHAR) "
        "WHEN {0} NOT LIKE '% ... %' THEN CAST(TO_JSON(TRY_CAST({0} AS VARCHAR[])) AS VARCHAR) END, '$[*]')",
        "postgres": "ARRAY(SELECT JSONB_ARRAY_ELEMENTS(CAST(NULLIF(NULLIF(CAST({0} AS TEXT), ''), 'null') AS JSONB)))",
        "trino": "TRY_CAST(JSON_EXTRACT({0}, '$') AS ARRAY(JSON))",
        "spark databricks": "FROM_JSON(CAST({0} AS STRING), 'ARRAY<STRING>')",
        "bigquery": "JSON_QUERY_ARRAY({0})",
        "snowflake": "TRY_PARSE_JSON(CAST({0} AS VARCHAR))",
        "clickhouse": "JSONExtractArrayRaw(COALESCE({0}, ''))",
        "redshift": "CASE WHEN CAN_JSON_PARSE({0}) THEN JSON_PARSE({0}) END",
    },
    # Empty where `element` serves for JSON too.
    "json_element": {
        "*": "",
        "duckdb": "JSON_EXTRACT_STRING(list_element, '${0}')",
        "postgres": "JSONB_PATH_QUERY_FIRST(list_element, '${0}') #>> '{{}}'",
        "trino": "JSON_EXTRACT_SCALAR(list_element, '${0}')",
        "spark databricks": "CASE WHEN '{0}' = '' THEN list_element ELSE GET_JSON_OBJECT(list_element, '${0}') END",
        "bigquery": "JSON_VALUE(list_element, '${0}')",
        "clickhouse": "NULLIF(JSON_VALUE(list_element, '${0}'), 'null')",
    },
    # Whether `column.field` reaches into the engine's type for JSON.
    "json_has_fields": {"*": False, "duckdb bigquery redshift clickhouse": True},
    # JSON text, as `json_field` takes it.
    "json_object": {
        "*": "{0}",
        "snowflake": "TRY_PARSE_JSON({0})",
        "redshift": "CASE WHEN CAN_JSON_PARSE({0}) THEN JSON_PARSE({0}) END",
    },
    # A field of an object in JSON, as text. {1} is its path, such as ".doc.id"; {2} is the same as ", 'doc', 'id'".
    "json_field": {
        "duckdb": "JSON_EXTRACT_STRING({0}, '${1}')",
        "postgres": "JSONB_PATH_QUERY_FIRST(CAST({0} AS JSONB), '${1}') #>> '{{}}'",
        "trino": "JSON_EXTRACT_SCALAR({0}, '${1}')",
        "spark databricks": "GET_JSON_OBJECT(CAST({0} AS STRING), '${1}')",
        "bigquery": "JSON_VALUE({0}, '${1}')",
        "clickhouse": "NULLIF(NULLIF(JSON_VALUE(COALESCE(toString({0}), ''), '${1}'), 'null'), '')",
        # Left a VARIANT, as text would round a score.
        "snowflake": "STRIP_NULL_VALUE(GET_PATH(OBJECT_CONSTRUCT('e', {0}), 'e{1}'))",
        "redshift": """NULLIF(JSON_EXTRACT_PATH_TEXT('{{"e":' || JSON_SERIALIZE({0}) || '}}', 'e'{2}), '')""",
    },
    # In an array {0} of keys and values, the first value of the key {1}. Empty where an array's type does not name its fields.
    "value_of_key": {
        "*": "",
        "duckdb": "LIST_FILTER({0}, lambda pair: pair.key = '{1}')[1].value",
        "trino": "ELEMENT_AT(FILTER({0}, pair -> pair.key = '{1}'), 1).value",
        "spark databricks": "GET(FILTER({0}, pair -> pair.key = '{1}'), 0).value",
        "bigquery": "(SELECT pair.value FROM UNNEST({0}) AS pair WITH OFFSET AS place WHERE pair.key = '{1}' ORDER BY place LIMIT 1)",
        "clickhouse": "arrayFirst(pair -> pair.key = '{1}', {0}).value",
    },
    # A JSON value as text, a string without its quotes. Empty where a cast does that.
    "json_scalar": {
        "*": "",
        "duckdb": "JSON_EXTRACT_STRING({0}, '$')",
        "postgres": "({0} #>> '{{}}')",
        "trino": "COALESCE(JSON_EXTRACT_SCALAR({0}, '$'), NULLIF(JSON_FORMAT({0}), 'null'))",
        "bigquery": "COALESCE(JSON_VALUE({0}), NULLIF(TO_JSON_STRING({0}), 'null'))",
        "redshift": """JSON_EXTRACT_PATH_TEXT('{{"e":' || JSON_SERIALIZE({0}) || '}}', 'e')""",
    },
    # The text of what may be JSON or text, where an array of JSON cannot be cast.
    "json_text": {
        "*": "",
        "trino": "COALESCE(TRY_CAST({0} AS VARCHAR), JSON_FORMAT(CAST({0} AS JSON)))",
        "bigquery": "COALESCE(JSON_VALUE(TO_JSON_STRING({0})), TO_JSON_STRING({0}))",
    },
    "vector": {
        "*": "{0}",
        "duckdb": "CAST({0} AS DOUBLE[])",
        "postgres": "CAST({0} AS DOUBLE PRECISION[])",
        "trino": "CAST({0} AS ARRAY(DOUBLE))",
        "spark databricks": "CAST({0} AS ARRAY<DOUBLE>)",
        "clickhouse": "CAST({0} AS Array(Float64))",
    },
    "vector_size": {
        "*": "CARDINALITY({0})",
        "duckdb": "LEN({0})",
        "bigquery": "ARRAY_LENGTH({0})",
        "clickhouse": "length({0})",
    },
    # Empty where it would need the number of dimensions in the statement.
    "dot": {
        "*": "",
        "duckdb": "LIST_DOT_PRODUCT({0}, {1})",
        "postgres": "(SELECT SUM(v.x * v.y) FROM UNNEST({0}, {1}) AS v (x, y))",
        "trino": "REDUCE(ZIP_WITH({0}, {1}, (x, y) -> x * y), 0e0, (s, x) -> s + x, s -> s)",
        "spark databricks": "AGGREGATE(ZIP_WITH({0}, {1}, (x, y) -> x * y), 0e0, (s, x) -> s + x)",
        "bigquery": "(SELECT SUM(x * {1}[OFFSET(place)]) FROM UNNEST({0}) AS x WITH OFFSET AS place)",
        "clickhouse": "arraySum(arrayMap((x, y) -> x * y, {0}, arrayResize({1}, length({0}))))",
    },
    # PostgreSQL would spread an array of rows over several columns.
    "objects_as_json": {"*": "", "postgres": "TO_JSONB({0})"},
}
