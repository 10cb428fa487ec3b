name: probe_sql
version: 0.1.0
config-version: 2
require-dbt-version: ">=1.10.5"
macro-paths: [macros, generic_tests]
