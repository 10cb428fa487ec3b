"""Intervals, seeds and comparisons."""

import random
from collections import defaultdict
from math import exp, log, sqrt
from statistics import mean, stdev

import pytest
from scipy import stats

from tests import oracle
from tests.tables import judged, table

NEW, OLD = [1, 2, 1, 4, 1, 3], [2, 2, 3, 5, 1, 6]
ARMS = table(
    "arm request_id item_id position clicked", "a,r1,x,1,1 a,r2,x,2,1 b,r3,x,1,0 b,r4,x,1,1"
)


def paired(**runs):
    rows = [[run, f"q{n}", rank] for run, ranks in runs.items() for n, rank in enumerate(ranks)]
    return [["model", "query_id", "rank"], *rows]


@pytest.fixture
def compare(run):
    return lambda flags, **tables: run(flags, command="compare", **tables)


def test_on_shared_queries_it_is_the_paired_t_test(compare):
    outcome = compare("--ranks {ranks} -m mrr --baseline old", ranks=paired(new=NEW, old=OLD))
    assert (outcome.rows[0]["run"], outcome.rows[0]["baseline"]) == ("new", "old")
    expected = {
        "diff": 0.2305555556,
        "low": -0.06840913017,
        "high": 0.5295202413,
        "p_value": 0.1042602708,
    }
    assert outcome.gives(mean(1 / rank for rank in NEW), **expected, wins=4, ties=2, losses=0)


def test_ranks_are_better_when_lower_and_holm_corrects_over_all_rows(compare):
    flags = "--ranks {ranks} -m mean_rank -m geometric_mean_rank --baseline old --max-drop 0"
    outcome = compare(flags, ranks=paired(new=NEW, old=OLD))
    on_logs = stats.ttest_rel(list(map(log, NEW)), list(map(log, OLD)))
    p_values = [stats.ttest_rel(NEW, OLD).pvalue, on_logs.pvalue]
    assert outcome.gives(
        2, exp(mean(map(log, NEW))), p_value=p_values, p_holm=2 * min(p_values), wins=4
    )
    low = exp(mean(map(log, OLD))) * (exp(on_logs.confidence_interval().low) - 1)
    assert outcome.column("low")[1] == pytest.approx(low)


def test_identical_runs(compare):
    flags = "--ranks a={ranks} --ranks b={ranks} -m mrr -m probe --candidates 7"
    outcome = compare(flags, ranks=[row[1:] for row in paired(one=OLD)])
    assert outcome.column("diff") == [0, 0]
    assert outcome.column("p_value") == [1, 1]


def test_the_gate_trips_on_a_drop(compare):
    ranks = paired(new=OLD, old=NEW)
    outcome = compare("--ranks {ranks} -m mrr --baseline old --max-drop 0.05", ranks=ranks)
    assert outcome.status == 1
    assert ",-0.23055555" in outcome.out
    assert "new mrr is worse than old by 0.2306" in outcome.err
    assert compare("--ranks {ranks} -m mrr --baseline old --max-drop 0.3", ranks=ranks).status == 0


def test_the_biggest_losses_come_first(compare):
    outcome = compare("--ranks {ranks} -m mrr --per-query", ranks=paired(a=NEW, b=OLD))
    assert [row["query"] for row in outcome.rows[:3]] == ["q2", "q0", "q5"]
    assert outcome.column("diff")[:3] == pytest.approx([-2 / 3, -1 / 2, -1 / 6])


def test_an_experiment_needs_to_know_what_was_randomised(compare):
    flags = "--rankings {log} -c run=arm --baseline a -m mrr"
    assert compare(flags, log=ARMS).refuses("-c unit=")
    assert compare(flags + " -c unit=request_id", log=ARMS).gives(0.5, diff=-0.25)


@pytest.mark.parametrize(
    ("flags", "ranks", "words"),
    [
        ("--baseline older", paired(new=NEW, old=OLD), "none of the runs"),
        ("", paired(new=NEW), "only one run"),
        ("", table("model rank", "a,1 b,2"), "-c unit="),
    ],
    ids=range(3),
)
def test_what_cannot_be_compared(compare, flags, ranks, words):
    assert compare("--ranks {ranks} -m mrr " + flags, ranks=ranks).refuses(words)


def test_requests_of_one_user_are_not_independent(run):
    ranks = table("person request rank", "u1,a,1 u1,b,1 u1,c,1 u2,d,2 u3,e,4 u3,f,4")
    outcome = run("--ranks {ranks} -c query=request -c unit=person -m mrr --ci", ranks=ranks)
    assert outcome.gives(2 / 3, se=0.2678791878, high=2 / 3 + 4.302652730 * 0.2678791878)


def test_one_unit_has_no_interval_and_rows_with_no_id_are_units(run):
    outcome = run(
        "--ranks {ranks} -m mrr --ci --by part", ranks=table("part rank", "a,1 b,1 b,1 b,2")
    )
    assert outcome.gives(1, 2.5 / 3, se=[None, stats.sem([1, 1, 0.5])])


def test_the_mean_and_deviation_over_seeds(run):
    ranks = table("model trial rank", "a,1,1 a,1,2 a,2,4 a,3,1 b,1,2")
    outcome = run("--ranks {ranks} -m mrr --seed-column trial --ci", ranks=ranks)
    spread = stdev([0.75, 0.25, 1])
    assert outcome.gives(2 / 3, 0.5, sd=[spread, None], seeds=[3, 1], se=[spread / sqrt(3), None])


def test_clustered_errors_of_partly_shared_users_agree_with_the_formula(compare):
    rng = random.Random(9)
    lists, clicks, sums = [], [], defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for request in range(120):
        user, device = rng.randrange(30), rng.choice(["tv", None])
        arm = "abc"[(user + (rng.random() < 0.2)) % 3]
        rank, is_clicked = rng.randint(1, 5), rng.random() < 0.7
        lists.append([arm, request, user, device, "x", rank])
        clicks += [[request, "x"]] * is_clicked
        probe = oracle.probe_score(rank, 9, 1) * is_clicked, is_clicked
        for metric, parts in [("mrr", (is_clicked / rank, 1)), ("probe(alpha=1,beta=0)", probe)]:
            if parts[1]:
                unit = sums[arm, device or "", metric][user]
                unit[:] = unit[0] + parts[0], unit[1] + parts[1]

    def errors(units):
        numerator, denominator = map(sum, zip(*units.values(), strict=True))
        return {
            user: (n - numerator / denominator * d) / denominator for user, (n, d) in units.items()
        }

    outcome = compare(
        "--rankings {lists} --clicks {clicks} --by device -m mrr -m probe --candidates 9 --baseline b",
        lists=[["model", "request_id", "user_id", "device", "item_id", "rank"], *lists],
        clicks=[["request_id", "item_id"], *clicks],
    )
    assert len(outcome.rows) == 8
    for row in outcome.rows:
        ours, theirs = (
            errors(sums[arm, row["device"], row["metric"]]) for arm in (row["run"], "b")
        )
        users = ours.keys() | theirs.keys()
        squares = sum((ours.get(user, 0) - theirs.get(user, 0)) ** 2 for user in users)
        half = stats.t.ppf(0.975, len(users) - 1) * sqrt(squares * len(users) / (len(users) - 1))
        assert float(row["high"]) - float(row["diff"]) == pytest.approx(half, abs=1e-9)
        assert sum(int(row[name]) for name in ("wins", "ties", "losses")) == len(
            ours.keys() & theirs.keys()
        )


def test_a_query_that_a_run_skipped_is_a_loss_of_its_user(compare):
    lists = table("model query_id user_id item_id rank", "a,q1,u1,x,1 a,q2,u2,x,1 b,q1,u1,x,1")
    outcome = compare(
        "--rankings {lists} --relevance {truth} -m mrr", lists=lists, truth=judged(q1="x", q2="x")
    )
    assert outcome.gives(0.5, wins=0, ties=1, losses=1)


def test_arms_that_do_not_fit_the_split(cli):
    rows = (f"{'ab'[user % 10 == 0]},{user},{user},x,{1 + user % 3},1\n" for user in range(300))
    files = {"log.csv": "model,request_id,user_id,item,rank,clicked\n" + "".join(rows)}
    assert "(a 270, b 30) do not fit a split of 1:1" in cli("compare --rankings log.csv", files).err
    assert "do not fit" not in cli("compare --rankings log.csv --split 90,10").err


@pytest.mark.parametrize(
    ("format_name", "cell"),
    [("table", "(+0.1211)***"), ("markdown", r"(+0.1211)\*\*\*"), ("latex", "(+0.1211)***")],
)
def test_tables_for_people_mark_significance(cli, format_name, cell):
    assert (
        cell
        in cli(
            f"compare --rankings fixtures/clicks.csv -c run=arm -m mrr --format {format_name}"
        ).out
    )


def test_it_is_a_macro_too(cli):
    sql = "{{ probe_sql.compare(ranks='ranks.csv', metrics=[probe_sql.mrr()], baseline='old') }}"
    ranks = "\n".join(",".join(map(str, row)) for row in paired(new=NEW, old=OLD))
    outcome = cli("run mine.sql --format csv", {"mine.sql": sql, "ranks.csv": ranks})
    gains = [1 / new - 1 / old for new, old in zip(NEW, OLD, strict=True)]
    assert outcome.gives(mean(1 / rank for rank in NEW), se=stats.sem(gains), df=5)


def test_slices_do_not_hide_a_run_that_skipped_queries_from_the_gate(compare):
    lists = table("model query_id item_id rank device", "a,q1,x,1,tv a,q2,x,1,tv b,q1,x,1,tv")
    flags = "--rankings {lists} --relevance {truth} -m mrr --by device --max-drop 0.1 --baseline a"
    outcome = compare(flags, lists=lists, truth=judged(q1="x", q2="x"))
    assert outcome.status == 1
    assert "b mrr is worse than a by 0.5000" in outcome.err
