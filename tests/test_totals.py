"""The total that ends a table for people is what the job gives with no slices."""

import json
import random
from datetime import datetime, timedelta

import pytest

import probe_sql
from probe_sql.commands.compare import compare as compare_alone
from probe_sql.commands.run import run as run_alone
from probe_sql.engines.duck import DuckDB
from probe_sql.options.settings import without
from tests import backends
from tests.backends.files_backend import Files
from tests.tables import from_dicts, table

ITEMS = list("abcdefgh")
CATALOGUE = from_dicts(
    [{"item_id": item, "popularity": 3**at, "category": at % 3} for at, item in enumerate(ITEMS)]
)
SUMS = [
    "mrr",
    "ctr@2",
    "gain",
    "ndcg@3",
    "precision(divisor=shown)@3",
    "diversity",
    "probe(beta=0.5)",
]
OTHERS = ["coverage@1", "composite"]
SLICES = [{"by": "device"}, {"every": "day"}, {"by": ["device", "shop"], "every": "week"}]


def requests(rng, count):
    return [
        {
            "query_id": f"q{number}",
            "user_id": f"u{rng.randrange(6)}",
            "device": rng.choice(["tv", "total", "(total)", None]),
            "shop": rng.randrange(2),
            "weight": rng.choice([0.5, 1, 7]),
            "ts": str(datetime(2026, 3, 6) + timedelta(minutes=rng.randrange(5000))),
        }
        for number in range(count)
    ]


def lists(seed, count=16):
    """Two runs of two seeds. Each skips some queries, and has a list with two items at a position."""
    rng, log = random.Random(seed), []
    asked = requests(rng, count)
    for run in ({"model": model, "trial": trial} for model in ("base", "new") for trial in (1, 2)):
        for number, request in enumerate(rng.sample(asked, count - 2)):
            items = rng.sample(ITEMS, rng.randint(1, 4) if number else 2)
            log += [
                run
                | request
                | {"item_id": item, "rank": at if number else 1, "clicked": rng.random() < 0.4}
                for at, item in enumerate(items, 1)
            ]
    truth = [
        {
            "query_id": request["query_id"],
            "item_id": item,
            "grade": rng.randrange(3),
            "weight": request["weight"],
        }
        for request in [*asked[1:], {"query_id": "unasked", "weight": 2}]
        for item in rng.sample(ITEMS, 3)
    ]
    return from_dicts(log), from_dicts(truth)


def of_lists(backend, seed, judged):
    log, truth = lists(seed)
    catalogue = backend.load("catalogue", CATALOGUE)
    return {
        "rankings": backend.load("log", log),
        "items": catalogue,
        "popularity": catalogue,
        "columns": {"run": ["model", "trial"], "weight": "weight"},
        "max_bad": 0.2,
        **({"relevance": backend.load("truth", truth)} if judged else {}),
    }


def of_ranks(backend, seed):
    rng = random.Random(seed)
    asked = [request | {"item_id": rng.choice(ITEMS)} for request in requests(rng, 20)]
    rows = [
        {
            "model": model,
            "trial": trial,
            **request,
            "rank": rng.choice([None, *range(1, 9)]),
        }
        for model in ("base", "new")
        for trial in (1, 2)
        for request in asked
    ]
    return {
        "ranks": backend.load("ranks", from_dicts(rows)),
        "popularity": backend.load("catalogue", CATALOGUE),
        "columns": {"run": ["model", "trial"], "weight": "weight", "query": "query_id"},
        "max_bad": 0.5,
        "metrics": ["mrr", "amri", "geometric_mean_rank", "probe(beta=0.5)"],
    }


def on(backend):
    if backend.name == "files":
        return {}
    return {"dialect": backend.name, "connection": backend.connection}


def close_to(row):
    return {
        name: pytest.approx(one, rel=1e-7, abs=1e-9) if isinstance(one, float) else one
        for name, one in row.items()
    }


def assert_total_is_whole(command, backend, options):
    sliced = command(**on(backend), **options)
    whole = command(**on(backend), **without(options, "by", "every"))
    totals = [dict(zip(sliced.columns, total, strict=True)) for total in sliced.totals]
    assert sliced.no_total == []
    assert len(sliced.rows) > len(totals) > 0
    assert [{name: row[name] for name in whole.columns} for row in totals] == [
        close_to(row) for row in whole.rows
    ]
    return sliced


@backends.QUICK
def test_intervals_and_coverage_of_the_latest_lists(backend, folder):
    options = of_lists(backend, 0, judged=False) | {"by": "device", "every": "day", "last": 12}
    options |= {"metrics": ["mrr", "probe", "coverage@1"], "ci": True, "timezone": "Asia/Tokyo"}
    assert_total_is_whole(probe_sql.evaluate, backend, without(options, "items"))


@pytest.mark.parametrize("backend", backends.chosen("duckdb"), indirect=True)
@pytest.mark.parametrize("seed", range(12))
def test_seeded_jobs(backend, folder, seed):
    rng = random.Random(seed)
    if seed % 3:
        options = of_lists(backend, seed, judged=seed % 3 == 1) | {"metrics": SUMS + OTHERS}
        options |= rng.choice([{}, {"queries": "relevant"}, {"where": "rank < 3"}, {"sample": 0.8}])
        options |= rng.choice(SLICES) | {"max_bad": 0.5}
    else:
        options = of_ranks(backend, seed) | rng.choice([*SLICES, {"by": ["popularity", "shop"]}])
    seeds = {"seed_column": "trial", "ci": True, "columns": {"run": "model", "weight": "weight"}}
    command = probe_sql.evaluate if seed % 4 else probe_sql.compare
    options |= [{}, {"parts": True}, {"ci": True}, seeds][seed % 4]
    options["columns"] |= rng.choice([{}, {"unit": ""}])
    sliced = assert_total_is_whole(command, backend, options)

    # What a program reads, and the notes, are as they are with no total.
    work = {"evaluate": lambda settings: run_alone(None, settings), "compare": compare_alone}
    plain = work[command.__name__](on(backend) | options)
    assert (plain.totals, plain.notes, plain.columns) == ([], sliced.notes, sliced.columns)
    assert sliced.rows == [close_to(row) for row in plain.rows]


@backends.QUICK
def test_a_comparisons_total(backend, folder):
    options = of_lists(backend, 1, judged=True) | {"metrics": ["mrr", "probe"], "every": "week"}
    assert_total_is_whole(probe_sql.compare, backend, without(options, "items"))


LOG = """\
query_id,device,item_id,rank,clicked,ts
1,total,a,1,1,2026-03-02
2,(total),a,2,1,2026-03-02
3,,a,4,1,2026-03-03
4,,a,4,1,2026-03-03
5,,a,1,0,2026-03-03
"""
BY_DEVICE = "run --rankings log.csv -m mrr --by device"


def words(text):
    return [line.split() for line in text.splitlines()]


def test_it_is_no_mean_of_means_and_no_slice_passes_for_it(cli):
    assert words(cli(BY_DEVICE, {"log.csv": LOG}).out)[2:] == [
        ["log.csv", '"(total)"', "0.5000", "1"],
        ["log.csv", "total", "1.0000", "1"],
        ["log.csv", "(empty)", "0.1667", "3"],
        ["log.csv", "(total)", "0.4000", "5"],
    ]


@pytest.mark.parametrize(
    "flags", ["--format markdown", "--format latex", "-o out.html", "--every day"]
)
def test_each_table_for_people_has_it(cli, folder, flags):
    text = cli(f"{BY_DEVICE} {flags}", {"log.csv": LOG}).out or (folder / "out.html").read_text()
    (line,) = [line for line in text.splitlines() if "0.4000" in line]
    assert line.count("(total)") == 1


def test_programs_get_none_and_pay_for_none(cli, monkeypatch):
    sent, fetch = [], DuckDB.fetch
    monkeypatch.setattr(DuckDB, "fetch", lambda self, sql: sent.append(sql) or fetch(self, sql))
    assert len(cli(f"{BY_DEVICE} --format csv", {"log.csv": LOG}).rows) == 3
    assert len(json.loads(cli(f"{BY_DEVICE} --format json").out)) == 3
    assert "is_total" not in "".join(sent) + cli(BY_DEVICE.replace("run", "compile")).out
    result = probe_sql.evaluate(rankings="log.csv", metrics="mrr", by="device")
    assert len(result.rows) == len(result["mrr"]) == len(result.to_pandas()) == 3
    assert "0.4000" in repr(result)
    assert "0.4000" in result._repr_html_()


@pytest.mark.parametrize("flags", ["", "--per-query", "--per-query --by device"])
def test_there_is_none_with_no_slices_or_for_each_query(cli, flags):
    outcome = cli(f"run --rankings log.csv -m mrr {flags}", {"log.csv": LOG})
    assert len(outcome.out.splitlines()) == 2 + (5 if flags else 1)


def test_a_slice_may_have_the_name_of_its_flag(cli):
    outcome = cli("run --rankings log.csv -m mrr --by is_total=rank>1", {"log.csv": LOG})
    assert [line[-2] for line in words(outcome.out)[2:]] == ["0.5000", "0.3333", "0.4000"]


def test_a_long_table_that_is_cut_keeps_the_total_of_all(folder):
    result = probe_sql.evaluate(rankings="fixtures/clicks.csv", metrics="mrr", by="user_id")
    whole = probe_sql.evaluate(rankings="fixtures/clicks.csv", metrics="mrr")["mrr"]
    assert words(repr(result))[62] == ["clicks.csv", "(total)", f"{whole:.4f}", "1,200"]
    assert repr(result).endswith("more in .rows, which the total includes")


@backends.QUICK
@pytest.mark.parametrize(
    ("slices", "row"),
    [({"by": "device"}, "2,web,b,2,1,2026-03-02"), ({"every": "day"}, "2,tv,b,2,1,soon")],
)
def test_it_is_empty_where_only_the_slices_make_a_list_bad(backend, folder, slices, row):
    rows = f"1,tv,a,1,1,2026-03-02 2,tv,a,1,0,2026-03-02 {row}"
    log = backend.load("log", table("query_id device item_id rank clicked ts", rows))
    result = probe_sql.evaluate(rankings=log, metrics="mrr", max_bad=0.5, **slices, **on(backend))
    assert (result.column("value"), result.column("skipped")) == ([1], [1])
    assert words(repr(result))[3][1:] == ["(total)"]
    assert "the bad lists that have no one slice or period." in repr(result)


@backends.QUICK
def test_only_probe_adds_up_over_buckets_of_popularity(backend, folder):
    options = of_lists(backend, 2, judged=True) | on(backend) | {"metrics": ["probe", "mrr"]}
    sliced = probe_sql.evaluate(**options, by="popularity", ci=True)
    for total, whole in zip(
        sliced.totals, probe_sql.evaluate(**options, ci=True).records, strict=True
    ):
        assert total[3:] == (pytest.approx(whole[2:]) if whole[1] != "mrr" else (None,) * 6)
    assert "several buckets" in repr(sliced)
    # With a metric missing, Holm's adjustment would not be that of the whole.
    compared = probe_sql.compare(**options, by="popularity")
    assert {total[4:] for total in compared.totals} == {(None,) * 14}


def test_a_total_that_would_be_refused_refuses_no_slice(cli):
    log = "query_id,device,item_id,rank,clicked\n1,tv,a,1,1\n2,web,b,1,1\n"
    outcome = cli("run --rankings log.csv -m coverage --candidates 1 --by device", {"log.csv": log})
    assert (outcome.status, words(outcome.out)[4]) == (0, ["log.csv", "(total)"])
    assert "more than --candidates." in outcome.out.splitlines()[-1]


def test_max_drop_judges_the_whole_from_the_same_statement(cli, monkeypatch):
    command = "compare --rankings fixtures/clicks.csv -c run=arm --baseline treatment -m mrr"
    command += " --by device --max-drop 0.1"
    expected = cli(f"{command} --format csv")
    sent, fetch = [], DuckDB.fetch
    monkeypatch.setattr(DuckDB, "fetch", lambda self, sql: sent.append(sql) or fetch(self, sql))
    outcome = cli(command)
    assert (outcome.status, outcome.err) == (1, expected.err)
    assert "control mrr is worse than treatment by 0.1211" in outcome.err
    assert sum("p_holm" in sql for sql in sent) == 1


@pytest.mark.parametrize("command", [probe_sql.evaluate, probe_sql.compare])
@pytest.mark.parametrize(
    "options", [{"by": "kind"}, {"every": "day", "queries": "listed", "last": 200}]
)
def test_of_raw_tables(folder, command, options):
    options = options | {
        "requests": "fixtures/shop/searches.csv",
        "rankings": "fixtures/shop/impressions.csv",
        "clicks": "fixtures/shop/purchases.csv",
        "within": "7d",
        "columns": {"requests.run": "length(search) % 2"},
        "metrics": ["mrr", "ctr@5"],
    }
    assert_total_is_whole(command, Files(), options)
