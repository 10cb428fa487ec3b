"""A one-node Trino from TRINO_HOME, with its `memory` catalogue."""

import os
from contextlib import contextmanager
from pathlib import Path

import trino
from sqlglot import exp

from tests.backends.common import JAVA_FOR_TESTS, Backend, eventually, free_port, rows_of, running

TYPES = {
    "int64": "bigint",
    "int32": "int",
    "double": "double",
    "bool": "boolean",
    "string": "varchar",
}
BATCH = 8000
CONFIG = """\
coordinator=true
node.environment=test
node.id=one
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port={port}
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:{port}
"""
# Tiny tables: planning and starting tasks are all the cost.
FOR_TESTS = """\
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
        """From long texts that Trino splits, as it plans a long VALUES very slowly."""

        def text(value):
            spelt = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}
            if isinstance(value, float):
                return spelt.get(str(value), str(value))
            return "\x1d" if value is None else str(value)

        columns = ", ".join(
            f"CAST(NULLIF(split(line, chr(31))[{at}], chr(29)) AS {TYPES[str(field.type)]}) "
            f"AS {exp.to_identifier(field.name, quoted=True)}"
            for at, field in enumerate(data.schema, 1)
        )
        lines = ["\x1f".join(map(text, row)) for row in rows_of(data)]
        for start in range(0, len(lines) or 1, BATCH):
            batch = exp.convert("\x1e".join(lines[start : start + BATCH])).sql("trino")
            self.execute(
                (f"INSERT INTO {name}" if start else f"CREATE TABLE {name} AS")
                + f" SELECT {columns} FROM UNNEST(split({batch}, chr(30))) AS t (line) WHERE line <> ''"
            )

    def create_schema(self, name):
        self.execute(f"CREATE SCHEMA {name}")


@contextmanager
def start(folder, settings=FOR_TESTS, java=f"-Xmx3g {JAVA_FOR_TESTS}", **catalogues):
    """Each further catalogue has the name of its plugin, and its settings."""
    home, port = Path(os.environ["TRINO_HOME"]), free_port()
    (folder / "etc/catalog").mkdir(parents=True)
    (folder / "etc/config.properties").write_text(CONFIG.format(port=port) + settings)
    (folder / "plugin").mkdir()
    for name, more in ({"memory": ""} | catalogues).items():
        (folder / f"etc/catalog/{name}.properties").write_text(f"connector.name={name}\n{more}")
        (folder / "plugin" / name).symlink_to(home / "plugin" / name)
    java = f"java {java} -Djdk.attach.allowAttachSelf=true -XX:ReservedCodeCacheSize=512m"
    server = "-Dconfig=etc/config.properties", "io.trino.server.TrinoServer"
    with running([*java.split(), "-cp", f"{home}/lib/*", *server], folder / "log", cwd=folder):
        backend = Trino(port)
        eventually(lambda: backend.execute("CREATE TABLE IF NOT EXISTS ready AS SELECT 1 AS one"))
        # For a moment after that, it has no node to share out a join's rows to.
        eventually(lambda: backend.execute("SELECT * FROM ready FULL JOIN ready AS r USING (one)"))
        yield backend
