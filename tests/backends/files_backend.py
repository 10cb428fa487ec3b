import csv
from contextlib import contextmanager
from pathlib import Path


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


@contextmanager
def start(_folder):
    yield Files()
