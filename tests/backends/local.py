import csv
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa


def uniform(table):
    """The columns by name, each of one Python type."""
    header, *rows = table
    columns = {}
    for at, name in enumerate(header):
        values = [row[at] for row in rows]
        types = {type(value) for value in values if value is not None}
        common = float if types == {int, float} else types.pop() if len(types) == 1 else str
        columns[name] = common, [None if value is None else common(value) for value in values]
    return columns


def arrow(table):
    types = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
    return pa.table({n: pa.array(values, types[of]) for n, (of, values) in uniform(table).items()})


class Files:
    name = "files"
    flags = ()

    def load(self, name, table):
        with Path(f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(table)
        return f"{name}.csv"

    def load_graph(self, name, splits):
        Path(name).mkdir(exist_ok=True)
        for split, (_, *triples) in splits.items():
            lines = ("\t".join(map(str, triple)) + "\n" for triple in triples)
            Path(name, f"{split}.txt").write_text("".join(lines))
        return name


class Database(Files):
    name = "duckdb"

    def __init__(self, path):
        self.path = path
        self.flags = ("--connection", path)

    def load(self, name, table):
        with duckdb.connect(self.path) as connection:
            connection.register("given", arrow(table))
            connection.execute(f"CREATE OR REPLACE TABLE {name} AS FROM given")
        return name


@contextmanager
def files(_folder):
    yield Files()


@contextmanager
def database(folder):
    yield Database(folder / "warehouse.duckdb")
