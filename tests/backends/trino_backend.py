"""A one-node Trino from TRINO_HOME, with its `memory` catalogue."""

import os
from contextlib import contextmanager
from pathlib import Path

import trino
from sqlglot import exp

from tests.backends.common import Backend, eventually, free_port, rows_of, running

TYPES = {
    "int64": "bigint",
    "int32": "int",
    "double": "double",
    "bool": "boolean",
    "string": "varchar",
}
CONFIG = """\
coordinator=true
node.environment=test
node.id=one
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:{port}
task.concurrency=1
query.max-hash-partition-count=1
query.min-hash-partition-count=1
query.max-length=20000000
query.max-history=20
"""


class Trino(Backend):
    def __init__(self, port):
        super().__init__("trino", f"trino://tester@127.0.0.1:{port}/memory/default")
        self.owner = trino.dbapi.connect(
            "127.0.0.1", port, "owner", catalog="memory", schema="default"
        )

    def execute(self, sql):
        return self.owner.cursor().execute(sql).fetchall()

    def create(self, name, data):
        def text(value):
            spelt = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
            written = spelt.get(str(value), str(value)) if isinstance(value, float) else str(value)
            return exp.convert(None if value is None else written).sql("trino")

        columns = ", ".join(
            f"CAST(c{at} AS {TYPES[str(field.type)]}) AS {exp.to_identifier(field.name, quoted=True)}"
            for at, field in enumerate(data.schema)
        )
        aliases = ", ".join(f"c{at}" for at in range(data.num_columns))
        rows = rows_of(data) or [[None] * data.num_columns]
        values = ", ".join(f"ROW({', '.join(map(text, row))})" for row in rows)
        self.execute(
            f"CREATE TABLE {name} AS SELECT {columns} FROM (VALUES {values}) AS v ({aliases}) "
            f"LIMIT {data.num_rows}"
        )

    def create_schema(self, name):
        self.execute(f"CREATE SCHEMA {name}")


@contextmanager
def start(folder):
    home, port = Path(os.environ["TRINO_HOME"]), free_port()
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "etc/config.properties").write_text(CONFIG.format(port=port))
    (folder / "etc/catalog/memory.properties").write_text("connector.name=memory\n")
    (folder / "plugin").mkdir()
    (folder / "plugin/memory").symlink_to(home / "plugin/memory")
    java = "java -Xmx3g -XX:TieredStopAtLevel=1 -XX:+UseG1GC -Djdk.attach.allowAttachSelf=true"
    server = "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"
    with running([*java.split(), "-cp", f"{home}/lib/*", *server], folder / "log", cwd=folder):
        backend = Trino(port)
        eventually(lambda: backend.execute("CREATE TABLE IF NOT EXISTS ready AS SELECT 1 AS one"))
        yield backend
