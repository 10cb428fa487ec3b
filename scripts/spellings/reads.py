"""For the engines that compute a step again wherever it is named, and so read the log as often."""

EXPANDING = "trino clickhouse bigquery"

READS: dict[str, dict[str, object]] = {
    "expands_steps": {"*": False, EXPANDING: True},
    # Spark would shuffle the same rows for the join that finds a log's clicks, after one more scan.
    "shuffles_joins": {"*": False, "spark databricks": True},
    # DuckDB's hash tables fill faster with these: a whole number below 128, and 64 bits that stand for a text.
    "tiny": {"*": "{0}", "duckdb": "CAST({0} AS TINYINT)"},
    "fingerprint": {"*": "{0}", "duckdb": "HASH({0})"},
    # An aggregate: a group's positions {0} and their items {1}. Two arrays fill faster than one of pairs.
    "showings": {
        "*": "",
        "trino": "ROW(ARRAY_AGG({0}), ARRAY_AGG({1}))",
        "clickhouse": "(groupArrayIf({0}, {1} IS NOT NULL), groupArrayIf({1}, {0} IS NOT NULL))",
        "bigquery": "ARRAY_AGG(STRUCT({0} AS place, {1} AS item))",
    },
    # The first position at which these have two items, or NULL.
    "first_clash": {
        "*": "",
        "trino": "ARRAY_MIN(MAP_KEYS(MAP_FILTER(MULTIMAP_FROM_ENTRIES("
        "FILTER(ZIP({0}[1], {0}[2]), s -> s[1] IS NOT NULL AND s[2] IS NOT NULL)), (place, items) -> ARRAY_MIN(items) <> ARRAY_MAX(items))))",
        "clickhouse": "arrayReduce('minOrNull', arrayFlatten(arrayMap(places -> arrayFilter((place, nth) -> nth > 1, places, arrayEnumerateUniq(places)), "
        "[arrayMap(s -> s.1, arrayDistinct(arrayZip({0}.1, {0}.2)))])))",
        "bigquery": "(SELECT MIN(place) FROM (SELECT place FROM UNNEST({0}) GROUP BY place HAVING MIN(item) <> MAX(item)))",
    },
}
