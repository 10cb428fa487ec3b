"""ClickHouse's engine in this process, through chdb."""

from contextlib import closing, contextmanager

import clickhouse_connect
import pyarrow as pa
import pyarrow.parquet as pq

from tests.backends.common import Backend


class ClickHouse(Backend):
    def __init__(self, client, url, folder):
        super().__init__("clickhouse", url)
        self.owner, self.folder = client, folder

    def create(self, name, data):
        # Nullable only where it must be, as in real tables.
        fields = [field.with_nullable(data[field.name].null_count > 0) for field in data.schema]
        path = self.folder / f"{name}.parquet"
        pq.write_table(data.cast(pa.schema(fields)), path)
        self.owner.command(
            f"CREATE TABLE {name} ENGINE = MergeTree ORDER BY () AS SELECT * FROM file('{path}') "
            "SETTINGS schema_inference_make_columns_nullable = 'auto'"
        )

    def create_schema(self, name):
        self.owner.command(f"CREATE DATABASE {name}")


@contextmanager
def start(folder):
    url = f"chdb://{folder}/data"
    with closing(clickhouse_connect.get_client(dsn=url)) as client:
        yield ClickHouse(client, url, folder)
