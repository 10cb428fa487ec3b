import hashlib
import socket
import subprocess
import time
from contextlib import contextmanager

import pyarrow as pa

# For a JVM that plans many statements and holds little data. With so little inlining, the
# optimising compiler costs less than it saves.
JAVA_FOR_TESTS = (
    "-XX:MaxInlineLevel=5 -XX:FreqInlineSize=100 -XX:InlineSmallCode=600 -XX:LoopOptsCount=5 "
    "-XX:-DoEscapeAnalysis -XX:MaxJavaStackTraceDepth=30 -XX:ReservedCodeCacheSize=512m "
    "-XX:+UseSerialGC -Xms3g -Xmn1g -XX:MetaspaceSize=512m "
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"  # which only Linux has
)


def arrow(table):
    """A test's table with one type for each column."""
    if isinstance(table, pa.Table):
        return table
    header, *rows = table
    columns = {}
    for at, name in enumerate(header):
        values = [row[at] for row in rows]
        types = {type(value) for value in values if value is not None}
        common = float if types == {int, float} else types.pop() if len(types) == 1 else str
        values = [None if value is None else common(value) for value in values]
        columns[name] = pa.array(values, pa.string() if common is str else None)
    return pa.table(columns)


def rows_of(data):
    return list(zip(*(column.to_pylist() for column in data.columns), strict=True))


class Backend:
    """An engine with tables. A subclass has `create(name, arrow_table)` and `create_schema`."""

    def __init__(self, name, connection):
        self.name = name
        self.connection = connection
        self.flags = ("--dialect", name, *(["--connection", connection] if connection else []))
        self.made = set()

    def load(self, name, table):
        # Named by their content, so that each is made once.
        name = f"{name}_{hashlib.md5(repr(table).encode()).hexdigest()[:6]}"
        if name not in self.made:
            self.create(name, arrow(table))
            self.made.add(name)
        return name

    def load_graph(self, name, splits):
        if name not in self.made:
            self.create_schema(name)
            for split, table in splits.items():
                self.create(f"{name}.{split}", arrow(table))
            self.made.add(name)
        return name


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(attempt, seconds=90):
    """The first true result of `attempt`, which may fail until then."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except Exception as error:
            last = error
        else:
            last = None
        time.sleep(0.2)
    raise TimeoutError from last


@contextmanager
def running(command, log, **options):
    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
