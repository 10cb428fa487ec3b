"""The metrics in plain Python, from their definitions. It shares nothing with the macros."""

from collections import Counter
from math import expm1, log, log2


def positions_by_score(rows, grades, ties=None):
    best = {}
    for item, score in rows:
        best[item] = max(score, best.get(item, score))
    sign = {None: 0, "optimistic": 1, "pessimistic": -1}[ties]
    order = sorted(
        best, key=lambda i: (best[i], sign * grades.get(i, 0), str(i).encode()), reverse=True
    )
    return {item: position for position, item in enumerate(order, 1)}, len(order)


def positions_by_rank(rows, renumber=False):
    if renumber:
        return positions_by_score([(item, -rank) for item, rank in rows], {})
    positions = dict(sorted(rows, key=lambda row: -row[1]))
    return positions, max((rank for _, rank in rows), default=0)


def relevant_items(grades, min_grade=None):
    return {i for i, g in grades.items() if (g > 0 if min_grade is None else g >= min_grade)}


def list_metrics(positions, last, grades, k=None, min_grade=None):
    """Every list metric of one query, by its name without the cutoff."""
    relevant = relevant_items(grades, min_grade)
    size, depth = len(relevant), k or last
    every_hit = sorted(positions[item] for item in relevant if item in positions)
    hits = [position for position in every_hit if position <= depth]
    top = sorted((p, item) for item, p in positions.items() if p <= depth)
    precisions = sum(number / position for number, position in enumerate(hits, 1))

    def share(part, whole):
        return part / whole if whole else 0

    def dcg(gain, discount=lambda position: log2(position + 1)):
        return sum(gain(max(grades.get(item, 0), 0)) / discount(p) for p, item in top)

    def ndcg(gain, discount=lambda position: log2(position + 1)):
        ideal = sorted((gain(grade) for grade in grades.values() if grade > 0), reverse=True)[:k]
        return share(dcg(gain, discount), sum(g / discount(p) for p, g in enumerate(ideal, 1)))

    wrong = {item for item, grade in grades.items() if grade >= 0} - relevant
    wrong_above = [sum(positions.get(item, hit) < hit for item in wrong) for hit in every_hit]
    values = {
        "hit_rate": float(bool(hits)),
        "mrr": 1 / hits[0] if hits else 0,
        "precision": share(len(hits), depth),
        "precision(divisor=shown)": share(len(hits), min(depth, last)),
        "recall": share(len(hits), size),
        "recall(divisor=min)": share(len(hits), min(size, depth)),
        "map(divisor=k)": share(precisions, depth),
        "map": share(precisions, size),
        "map(divisor=min)": share(precisions, min(size, depth)),
        "ndcg": ndcg(lambda grade: grade),
        "ndcg(gain=exp)": ndcg(lambda grade: 2**grade - 1),
        "f1": share(2 * len(hits), depth + size),
        "rbp(p=0.5)": sum(0.5**position for position in hits),
        "err(max_grade=3)": expected_reciprocal_rank(top, grades, 3),
        "judged": share(sum(item in grades for _, item in top), len(top)),
        "ndcg(discount=clipped)": ndcg(lambda grade: grade, lambda p: log2(max(p, 2))),
        "gain": sum(max(grades.get(item, 0), 0) for _, item in top),
        "dcg": dcg(lambda grade: grade),
        "dcg(discount=clipped,gain=exp)": dcg(lambda g: 2**g - 1, lambda p: log2(max(p, 2))),
    }
    if k:
        found = sum(
            1 / log2(p + 1) for i, p in positions.items() if p <= k and grades.get(i, 0) > 0
        )
        values["ndcg(ideal=full)"] = found / sum(1 / log2(p + 2) for p in range(k))
    else:
        values["r_precision"] = share(sum(hit <= size for hit in every_hit), size)
        values["bpref"] = share(
            sum(1 - share(min(above, size), min(len(wrong), size)) for above in wrong_above), size
        )
    return values


def clicks_and_impressions(positions, filled, grades, k=None, min_grade=None):
    """One list's parts of ctr. `filled` are the positions that hold an item, a repeated one too."""
    top = {position for position in filled if k is None or position <= k}
    return sum(positions.get(item) in top for item in relevant_items(grades, min_grade)), len(top)


def expected_reciprocal_rank(top, grades, max_grade):
    value, goes_on = 0, 1
    for position, item in top:
        stops = (2 ** max(grades.get(item, 0), 0) - 1) / 2**max_grade
        value += goes_on * stops / position
        goes_on *= 1 - stops
    return value


def probe_score(rank, candidates, alpha):
    if rank is None:
        return 0
    if candidates == 1:
        return 1
    if alpha == 0:
        return 1 - log(rank) / log(candidates)
    return 1 - expm1(-alpha * log(rank)) / expm1(-alpha * log(candidates))


def list_predictions(positions, last, grades, catalogue, best=False):
    """(item, filtered rank, candidates) for each relevant item."""
    relevant = relevant_items(grades)
    hits = [positions[item] for item in relevant if item in positions]
    candidates = catalogue - len(relevant) + 1
    for item in relevant:
        if item in positions:
            yield item, positions[item] - sum(hit < positions[item] for hit in hits), candidates
        else:
            yield item, min(last + 1 - len(hits), candidates) if best else None, candidates


def graph_probe(predictions, train, known, alpha, beta, weights="graph"):
    """PROBE of one run's (head, relation, tail, side, rank) rows."""
    facts = {*train, *known, *(row[:3] for row in predictions)}
    entities = {entity for head, _, tail in facts for entity in (head, tail)}
    degree = Counter(e for head, _, tail in train for e in (head, tail))
    within = Counter((e, relation) for head, relation, tail in train for e in (head, tail))
    rows = []
    for head, relation, tail, side, rank in predictions:
        target, fixed, at = (tail, head, 0) if side == "tail" else (head, tail, 2)
        answers = sum(fact[at] == fixed and fact[1] == relation for fact in facts)
        share = within[target, relation] / degree[target] if degree[target] else 0
        rows.append((probe_score(rank, len(entities) - answers + 1, alpha), degree[target], share))
    floors = [min((row[at] for row in rows if row[at]), default=1) for at in (1, 2)]
    weight = [
        ((d + floors[0]) * (share + floors[1]) if weights == "graph" else 1 + d) ** -beta
        for _, d, share in rows
    ]
    return sum(w * row[0] for w, row in zip(weight, rows, strict=True)) / sum(weight)
