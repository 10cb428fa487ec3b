from contextlib import contextmanager

import duckdb

from tests.backends.common import Backend


class DuckDB(Backend):
    def create(self, name, data):
        with duckdb.connect(self.connection) as connection:
            connection.register("given", data)
            connection.execute(f"CREATE TABLE {name} AS FROM given")

    def create_schema(self, name):
        with duckdb.connect(self.connection) as connection:
            connection.execute(f"CREATE SCHEMA {name}")


@contextmanager
def start(folder):
    yield DuckDB("duckdb", str(folder / "warehouse.duckdb"))
