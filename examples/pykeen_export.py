"""Export what probe-sql needs from a trained PyKEEN model: the graph, and scores or ranks."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from pykeen.datasets import Dataset, get_dataset
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import Model
from pykeen.pipeline import pipeline

BATCH = 256


def export_graph(dataset: Dataset, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    splits = {"train": dataset.training, "valid": dataset.validation, "test": dataset.testing}
    for name, split in splits.items():
        lines = ("\t".join(triple) + "\n" for triple in split.triples)
        (folder / f"{name}.txt").write_text("".join(lines), encoding="utf-8")


def labelled(dataset: Dataset, triples: torch.Tensor, side: str) -> pa.Table:
    """PyKEEN numbers entities its own way, so everything is written by label."""
    columns = dataset.training.label_triples(triples).T
    return pa.table([*columns, [side] * len(triples)], ["head", "relation", "tail", "side"])


@torch.inference_mode()
def export_scores(model: Model, dataset: Dataset, path: Path) -> None:
    """A row for each test triple, side and entity. Each row says which answer is the true one."""
    entities = [dataset.training.entity_id_to_label[n] for n in range(dataset.num_entities)]
    writer = None
    for batch in dataset.testing.mapped_triples.split(BATCH):
        for side in ("head", "tail"):
            scores = model.predict(batch.to(model.device), target=side).cpu().numpy()
            rows = labelled(dataset, batch, side).take(np.repeat(range(len(batch)), len(entities)))
            rows = rows.append_column("candidate", pa.array(entities * len(batch)))
            rows = rows.append_column("score", pa.array(scores.ravel()))
            writer = writer or pq.ParquetWriter(path, rows.schema)
            writer.write_table(rows)
    writer.close()


def export_ranks(model: Model, dataset: Dataset, path: Path, ties: str = "realistic") -> None:
    """PyKEEN's own filtered ranks: far fewer rows, with the tie rule fixed now."""
    evaluator = RankBasedEvaluator(clear_on_finalize=False)
    known = [dataset.training.mapped_triples, dataset.validation.mapped_triples]
    test = dataset.testing.mapped_triples
    evaluator.evaluate(model, test, BATCH, additional_filter_triples=known, use_tqdm=False)
    sides = (
        labelled(dataset, test, side).append_column(
            "rank", pa.array(np.concatenate(evaluator.ranks[side, ties]))
        )
        for side in ("head", "tail")
    )
    pq.write_table(pa.concat_tables(sides), path)


if __name__ == "__main__":
    nations = get_dataset(dataset="nations")
    trained = pipeline(dataset=nations, model="DistMult", epochs=20, random_seed=1).model
    export_graph(nations, Path("graph"))
    export_scores(trained, nations, Path("scores.parquet"))
    export_ranks(trained, nations, Path("ranks.parquet"))
