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
    path = str(folder / "warehouse.duckdb")
    duckdb.connect(path).close()  # a test may connect before any has made a table
    yield DuckDB("duckdb", path)
