"""--scores, the mean ranks, popularity buckets and open-world consistency."""

import hashlib
import random
from itertools import combinations, product
from math import prod, sqrt
from statistics import mean

import pytest

from tests import oracle
from tests.tables import judged, ranked, table
from tests.test_probe import GRAPH, PREDICTIONS, TRIPLE

HEADER = TRIPLE + " side candidate score"
SCORES = table(
    HEADER,
    " ".join(f"cy,likes,rye,tail,{pair}" for pair in "tea,9 jam,8 ann,7 rye,5 bob,5 cy,5".split()),
)


@pytest.fixture
def graph(backend, folder):
    return backend.load_graph("kg", GRAPH)


@pytest.mark.parametrize(("ties", "rank"), [("average", 3), ("optimistic", 2), ("pessimistic", 4)])
def test_known_answers_of_every_split_are_filtered_and_ties_are_shared(run, graph, ties, rank):
    flags = f"--scores {{scores}} --graph {graph} -m mean_rank -m mrr -m probe -m amri"
    outcome = run(flags + f" --ties {ties}" * (ties != "average"), scores=SCORES)
    assert outcome.gives(rank, 1 / rank, (1 / rank - 1 / 4) / (1 - 1 / 4), 1 - (rank - 1) / 1.5)


def test_sampled_negatives_with_seeds_and_the_runs_own_triples_as_facts(run):
    rows = "1,a,r,x,tail,x,1 1,a,r,x,tail,y,2 1,a,r,x,tail,n,3 1,a,r,y,tail,y,2 2,a,r,x,tail,x,4"
    outcome = run(
        "--scores {scores} -m mean_rank -m geometric_mean_rank",
        scores=table("seed " + HEADER, rows),
    )
    assert outcome.gives(4 / 3, 2 ** (1 / 3), n=3)


@pytest.mark.parametrize(
    ("rows", "words"),
    [(SCORES[1:4], "no score for its own answer"), (SCORES[1:] * 2, "more than once")],
    ids=["missing", "twice"],
)
def test_a_prediction_needs_one_score_for_its_own_answer(run, rows, words):
    assert run("--scores {scores} -m mrr", scores=SCORES[:1] + rows).refuses(
        "(cy, likes, rye)", words
    )


def test_mean_ranks_refuse_a_miss_and_lists(run):
    assert run("--ranks {ranks} -m mean_rank", ranks=table("item rank", "a,1 b,")).refuses("miss")
    tables = {"lists": ranked(q="a"), "truth": judged(q="a")}
    assert run("--rankings {lists} --relevance {truth} -m amri --candidates 5", **tables).refuses(
        "--ranks"
    )


def test_slices_by_relation_and_by_the_targets_degree(run, graph):
    by_relation = run("--ranks {ranks} -m mrr --by relation", ranks=PREDICTIONS)
    assert by_relation.by("relation") == pytest.approx({"likes": 11 / 18, "knows": 0.25})
    # rye was never seen, jam once, and bob and ann three times.
    outcome = run(f"--ranks {{ranks}} --graph {graph} -m mrr --by popularity", ranks=PREDICTIONS)
    assert outcome.by("popularity") == pytest.approx({"0": 1 / 3, "1": 1 / 2, "2 to 3": 1.25 / 2})


def test_on_lists_each_bucket_is_scored_on_its_own_relevant_items(run):
    outcome = run(
        "--rankings {lists} --relevance {truth} --popularity {counts} --by popularity "
        "-m mrr -m ndcg@1 -m probe(scale=false)",
        lists=ranked(q1="a b", q2="a x b", q3="a"),
        truth=judged(q1="a:1 b:1", q2="b:1 c:1", q3="a:0"),
        counts=table("item_id count", "a,1024 b,7 c,4"),
    )
    assert [row["popularity"] for row in outcome.rows] == ["4 to 7"] * 3 + ["1024 to 2047"] * 3
    assert outcome.gives((1 / 2 + 1 / 3) / 2, 0, (1 + 1 / 3) / 3, 1, 1, 1, n=[2, 2, 3, 1, 1, 1])


def kendall_tau(before, after):
    signs = [[(a > b) - (a < b) for a, b in combinations(side, 2)] for side in (before, after)]
    return sum(map(prod, zip(*signs, strict=True))) / sqrt(prod(sum(map(abs, s)) for s in signs))


def test_consistency_agrees_with_plain_python(run):
    rng = random.Random(8)
    facts = rng.sample(list(product("abc", "rs", "abcdefgh")), 30)
    rows = [
        [model, seed, *fact, side, rng.randint(1, spread), 20]
        for (model, spread), seed, fact, side in product(
            zip("xyz", (4, 5, 6), strict=True), (1, 2), facts, ("head", "tail")
        )
    ]

    def values(share, repeat):
        def is_hidden(row):
            digest = hashlib.md5(f"3:{repeat}:{' | '.join(row[2:5])}".encode()).hexdigest()
            return int(digest[:8], 16) < share * 2**32

        def question(row):
            return *row[:2], row[3], row[5], row[2 if row[5] == "tail" else 4]

        def order(row):
            return row[6], row[4 if row[5] == "tail" else 2]

        scores = {model: [] for model in "xyz"}
        for row in (row for row in rows if not is_hidden(row)):
            hidden = [
                other for other in rows if question(other) == question(row) and is_hidden(other)
            ]
            rank = row[6] + sum(order(other) < order(row) for other in hidden)
            scores[row[0]].append((1 / rank, oracle.probe_score(rank, 20 + len(hidden), 0)))
        return [
            [mean(pair[metric] for pair in some) for some in scores.values()] for metric in (0, 1)
        ]

    drifts, taus, whole = [], [], values(0, 0)
    for share in (0.25, 0.5):
        repeats = [values(share, repeat) for repeat in range(2)]
        for metric, before in enumerate(whole):
            afters = [each[metric] for each in repeats]
            drifts.append(
                mean(abs(a - b) for after in afters for a, b in zip(after, before, strict=True))
            )
            taus.append(mean(kendall_tau(before, after) for after in afters))
    outcome = run(
        "--ranks {ranks} --hide 0.25,0.5 --repeats 2 --seed 3 -m mrr -m probe(alpha=0)",
        command="consistency",
        ranks=[f"model seed {TRIPLE} side rank candidates".split(), *rows],
    )
    assert outcome.column("drift") == pytest.approx(drifts, abs=1e-9)
    assert outcome.column("kendall_tau") == pytest.approx(taus, abs=1e-9)


def test_consistency_does_not_pool_what_it_cannot_tell_apart(run):
    outcome = run(
        "--ranks {ranks} -m mrr", command="consistency", ranks=PREDICTIONS + PREDICTIONS[1:]
    )
    assert outcome.refuses("more than once", "-c seed=")
