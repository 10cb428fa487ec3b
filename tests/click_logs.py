"""Click logs whose position bias is known, and the estimator again in NumPy."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

SHAPES = {
    "1/k": lambda k: 1 / k,
    "1/√k": lambda k: k**-0.5,
    "linear": lambda k: np.linspace(1, 0.2, len(k)),
    "fold": lambda k: np.where(k <= 3, 1.1 - 0.1 * k, 0.5 - 0.025 * k),
}


@dataclass
class World:
    """Texts of unequal popularity. The logging ranker favours relevant items, and wavers by `noise`."""

    shape: str = "1/k"
    texts: int = 200
    length: int = 10
    noise: float = 0.3
    seed: int = 1

    def __post_init__(self):
        random = np.random.default_rng(self.seed)
        self.relevance = random.beta(0.5, 1.8, (self.texts, self.length))
        self.popularity = np.arange(1, self.texts + 1) ** -0.8
        self.popularity /= self.popularity.sum()
        self.scores = self.relevance + random.normal(0, 0.25, self.relevance.shape)
        self.better = places_by(self.relevance + random.normal(0, 0.05, self.relevance.shape))
        self.propensities = SHAPES[self.shape](np.arange(1, self.length + 1))

    def log(self, requests, seed):
        random = np.random.default_rng(seed)
        texts = random.choice(self.texts, requests, p=self.popularity)
        places = places_by(
            self.scores[texts] + random.normal(0, self.noise, (requests, self.length))
        )
        clicked = random.random(places.shape) < self.relevance[texts] * self.propensities[places]
        return pa.table(
            {
                "request_id": np.repeat(np.arange(requests), self.length),
                "search": np.repeat(texts, self.length),
                "item_id": np.tile(np.arange(self.length), requests),
                "position": places.ravel() + 1,
                "clicked": clicked.ravel().astype(int),
            }
        )

    def runs(self):
        """The logging ranker without its wavering, and a better one. Each ranks the texts."""
        places = np.stack([places_by(self.scores), self.better])
        run, text, item = np.indices(places.shape).reshape(3, -1)
        names = np.array(["old", "new"])[run]
        return pa.table({"run": names, "search": text, "item_id": item, "rank": places.ravel() + 1})

    def truth(self, run, metric):
        """What the run would score, were it shown."""
        order = np.argsort(self.better if run == "new" else places_by(self.scores), axis=1)
        chances = np.take_along_axis(self.relevance, order, axis=1) * self.propensities
        return self.popularity @ scores_of(chances, metric)


def scores_of(ratios, metric):
    """Of lists whose rows have each click's ratio at its position in the run."""
    name, _, k = metric.partition("@")
    ratios = ratios[:, : int(k or 99)]
    firsts = ratios * np.cumprod(np.c_[np.ones(len(ratios)), 1 - ratios[:, :-1]], axis=1)
    terms = {"gain": ratios, "hit_rate": firsts, "mrr": firsts / np.arange(1, firsts.shape[1] + 1)}
    return terms[name].sum(axis=1)


def places_by(scores):
    return np.argsort(np.argsort(-scores, axis=1), axis=1)


def counts(log):
    """Showings and clicks, with a row for each pair of a text and an item, and a column for each position."""
    text, item, position, clicked = (
        log[name].to_numpy() for name in ("search", "item_id", "position", "clicked")
    )
    _, pair = np.unique(np.c_[text, item], axis=0, return_inverse=True)
    shown, clicks = np.zeros((2, pair.max() + 1, position.max()))
    np.add.at(shown, (pair, position - 1), 1)
    np.add.at(clicks, (pair, position - 1), clicked)
    moved = ((shown > 0).sum(axis=1) > 1) & clicks.any(axis=1)
    return shown[moved], clicks[moved]


def estimate(shown, clicks):
    """Propensities, and the standard errors of their logarithms."""
    exposure = (shown @ np.arange(1, shown.shape[1] + 1) ** -0.5)[:, None]
    cross = (clicks / exposure).T @ shown
    inverse = np.zeros_like(cross)
    inverse[1:, 1:] = np.linalg.inv((np.diag(cross.sum(axis=0)) - cross)[1:, 1:])
    p = np.r_[1, (inverse @ cross[:, 0])[1:]]
    looks, total = (shown @ p)[:, None], clicks.sum(axis=1, keepdims=True)
    # By pair, position clicked and position estimated.
    moves = (looks[:, :, None] * inverse.T - ((shown * p) @ inverse.T)[:, None]) / exposure[:, None]
    by_pair = ((clicks[:, :, None] * moves).sum(axis=1) ** 2).sum(axis=0)
    chance = p * (total - 1) / np.where(clicks > 0, looks - p, 1)
    by_click = ((clicks * (1 - chance))[:, :, None] * moves**2).sum(axis=(0, 1))
    return p, np.sqrt(np.maximum(by_pair, by_click)) / p
