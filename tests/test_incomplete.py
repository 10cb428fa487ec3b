"""Which periods a table for people marks as incomplete."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

import probe_sql
from probe_sql.commands.periods import DAY, Span, ends_early
from probe_sql.options.settings import only
from tests import backends
from tests.tables import from_dicts
from tests.test_totals import on, words

MONDAY = datetime(2026, 3, 2)


def times(start, end, step=20, hours=range(24)):
    """From and to these hours since Monday's midnight, a list every `step` minutes."""
    minutes = range(round(start * 60), round(end * 60), step)
    return [MONDAY + timedelta(minutes=at) for at in minutes if at // 60 % 24 in hours]


def log(moments, **more):
    return [
        {
            "query_id": number,
            "item_id": "a",
            "rank": 1 + number % 2,
            "clicked": True,
            "ts": str(moment),
            **more,
        }
        for number, moment in enumerate(moments)
    ]


def marks(result):
    """By the period's day and hour."""
    return {period[8:13]: reason for (_, period), reason in result.incomplete.items()}


@pytest.fixture
def marked(backend, folder):
    def call(moments, **options):
        source = {options.pop("source", "rankings"): backend.load("log", from_dicts(log(moments)))}
        return marks(
            probe_sql.evaluate(
                **source, **on(backend), **{"metrics": "mrr", "every": "day"} | options
            )
        )

    return call


DUCKDB = pytest.mark.parametrize("backend", backends.chosen("duckdb"), indirect=True)
ENDS = "the data ends at 2026-03-04 11:40"
OPEN = "--within had not run out by the last event, at 2026-03-05 00:00"
DATES = [date(2026, 3, 2) + timedelta(day) for day in range(17) for _ in range(10)]


def test_marks_and_totals_on_every_engine(backend, folder):
    rankings = backend.load("log", from_dicts(log(times(0, 60, 40))))
    options = {"metrics": ["mrr", "coverage"], "candidates": 4, "every": "day", "last": 80}
    result = probe_sql.evaluate(
        rankings=rankings, timezone="Europe/Paris", **options, **on(backend)
    )
    assert marks(result) == {"02": "cut by --last", "04": "the data ends at 2026-03-04 12:20"}
    assert [total[3:] for total in result.totals] == [(0.75, 80), (0.25, 80)]


@DUCKDB
@pytest.mark.parametrize(
    ("moments", "options", "expected"),
    [
        (times(0, 60), {}, {"04": ENDS}),
        (times(15, 72), {}, {"02": "the data starts at 2026-03-02 15:00"}),
        (times(0, 48.1), {}, {"04": "the data ends at 2026-03-04 00:00"}),
        (times(48, 60), {}, {"04": ENDS}),
        (
            [*times(0, 60), datetime(2999, 1, 1), datetime(9999, 12, 31)],
            {},
            {"04": ENDS, "01": "not over yet"},
        ),
        (times(0, 23.7, step=1), {}, {}),  # to 23:41
        (times(0, 71.7, step=1), {}, {}),
        (times(0, 60, step=400), {}, {}),  # too few to tell
        (times(0, 72, hours=range(9, 17)), {}, {}),
        (times(0, 60, hours=range(9, 17)), {}, {"04": ENDS}),
        (
            [MONDAY + timedelta(hours=hour) for hour in (9, 33, 50) for _ in range(50)],
            {},
            {},
        ),  # batches
        (times(0, 2.5, step=1), {"every": "hour"}, {"02T02": "the data ends at 2026-03-02 02:29"}),
        (
            times(0, 2.5, step=1),
            {"every": "hour", "timezone": "Asia/Kolkata"},
            {"02T05": "the data starts at 2026-03-02 05:30"},
        ),
        (times(-9, 63), {"timezone": "Asia/Tokyo"}, {}),
        (
            times(0, 72),
            {"timezone": "Asia/Tokyo"},
            {
                "02": "the data starts at 2026-03-02 09:00",
                "05": "the data ends at 2026-03-05 08:40",
            },
        ),
        # The clocks go forward on the 8th.
        (times(125, 172), {"timezone": "America/New_York", "until": "2026-03-09"}, {}),
        (times(0, 72), {"since": "2026-03-03", "until": "2026-03-04"}, {}),
        (
            times(0, 72),
            {"since": "2026-03-02T00:10", "until": "2026-03-04T23:50"},
            {"02": "cut by --since", "04": "cut by --until"},
        ),
        (times(0, 72), {"since": "0001-01-01", "until": "9999-12-31"}, {}),
        (times(0, 72), {"last": 144}, {}),
        (times(0, 72), {"last": 143}, {"03": "cut by --last"}),
        (times(0, 72), {"last": 144, "source": "ranks"}, {}),
        (times(0, 60), {"last": 107, "source": "ranks"}, {"03": "cut by --last", "04": ENDS}),
        (times(0, 60), {"seed_column": "query_id % 2"}, {"04": ENDS}),
        (
            times(0, 60),
            {"by": "rank", "ci": True, "metrics": ["mrr", "probe"], "candidates": 9},
            {"04": ENDS},
        ),
        (DATES, {}, {}),
        (DATES[:10], {"every": "hour"}, {}),
        (
            DATES,
            {
                "timezone": "America/New_York",
                "since": "2026-03-03T12:00",
                "until": "2026-03-09T12:00",
            },
            {},
        ),
        ([datetime(day.year, day.month, day.day) for day in DATES[:10]], {}, {}),
        (DATES, {"every": "week"}, {"16": "the data ends on 2026-03-18"}),
        (
            DATES,
            {"every": "week", "timezone": "America/New_York", "last": 100},
            {"16": "the data ends on 2026-03-18"},
        ),
        ([day for day in DATES[:140] if day.weekday() < 5], {"every": "week"}, {}),
        (DATES, {"every": "month"}, {"01": "the data starts on 2026-03-02 and ends on 2026-03-18"}),
    ],
)
def test_the_rule(marked, moments, options, expected):
    assert marked(moments, **options) == expected


@DUCKDB
def test_a_period_that_is_not_over(marked):
    now = datetime.now(UTC) + timedelta(minutes=5)
    assert marked([now.date()]) == {f"{now:%d}": "not over yet"}


def poisson_days(rng, per_hour, hours):
    by_day = {}
    for hour in range(hours):
        at = rng.expovariate(per_hour(hour))
        while at < 1:
            by_day.setdefault(hour // 24, []).append((hour + at) * 3600)
            at += rng.expovariate(per_hour(hour))
    return [
        Span("", day * DAY, (day + 1) * DAY, some[0], some[-1], len(some))
        for day, some in by_day.items()
    ]


@pytest.mark.parametrize(
    "per_hour",
    [
        lambda hour: 3,
        lambda hour: 20 if 8 <= hour % 24 < 20 else 0.5,
        lambda hour: 10 if 9 <= hour % 24 < 17 else 1e-9,
        lambda hour: 10 if hour // 24 % 7 < 5 else 0.2,
    ],
    ids=["steady", "quiet nights", "office hours", "quiet weekends"],
)
def test_in_random_traffic_half_days_are_marked_and_whole_ones_are_not(per_hour):
    rng = random.Random(0)

    def marked_of_100(hours):
        return sum(ends_early(poisson_days(rng, per_hour, hours)) for _ in range(100))

    assert max(marked_of_100(17 * 24), marked_of_100(14 * 24)) <= 2
    assert marked_of_100(17 * 24 - 12) >= 95


def two_arms(folder):
    rows = log(times(0, 72), arm="control") + log(times(0, 60), arm="new")
    (folder / "log.csv").write_text("\n".join(",".join(map(str, row)) for row in from_dicts(rows)))
    return "--rankings log.csv -c run=arm -m mrr --every day"


@pytest.mark.parametrize(
    "command", ["run", "compare", "compare --baseline new", "monitor", "monitor --into h.duckdb"]
)
def test_each_command_marks_the_run_that_ends_early_and_says_why(cli, folder, command):
    lines = words(cli(f"{command} {two_arms(folder)}").out.split("\n\nrun ")[0])
    assert [line[:2] for line in lines if line[2:3] == ["(partial)"]] == [["new", "2026-03-04"]]
    assert " ".join(lines[-1]) == "2026-03-04 (partial): a run's data ends at 2026-03-04 11:40."


@pytest.mark.parametrize(
    ("name", "count"), [("markdown", 2), ("latex", 2), ("csv", 0), ("json", 0)]
)
def test_only_people_see_the_mark(cli, folder, name, count):
    assert cli(f"run {two_arms(folder)} --format {name}").out.count("(partial)") == count


def test_a_history_knows_what_it_stored_too_early(cli, folder, monkeypatch):
    noon = (MONDAY + timedelta(hours=60)).replace(tzinfo=UTC).timestamp()
    with monkeypatch.context() as patch:
        patch.setattr("time.time_ns", lambda: int(noon * 1e9))
        cli(f"monitor {two_arms(folder)} --into h.duckdb --since 2026-03-02T06:00")
    assert cli("monitor --into h.duckdb").out.splitlines()[-2:] == [
        "2026-03-02 (partial): cut by --since.",
        "2026-03-04 (partial): stored before it was over.",
    ]
    assert (
        "stored before"
        not in cli(f"monitor {two_arms(folder)} --into h.duckdb --since 2026-03-02T06:00").out
    )


@backends.QUICK
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"within": "30m"}, {"04": OPEN}),
        ({"within": "20m"}, {}),
        ({"within": "2d", "until": "2026-03-04"}, {"03": OPEN}),
        ({"within": "5m", "last": 143, "timezone": "Europe/London"}, {"03": "cut by --last"}),
    ],
)
def test_a_window_that_has_not_run_out(backend, folder, options, expected):
    """The times are the requests'. The last is at 23:40 and has no list, and the last event at midnight."""
    rows = log(times(0, 72), user_id="u")
    events = [
        {"user_id": "u", "item_id": "a", "ts": ts} for ts in (rows[0]["ts"], "2026-03-05 00:00:00")
    ]
    tables = {
        "requests": [only(row, "query_id", "user_id", "ts") for row in rows],
        "rankings": [only(row, "query_id", "item_id", "rank") for row in rows[:150]],
        "clicks": events,
    }
    sources = {name: backend.load(name, from_dicts(table)) for name, table in tables.items()}
    assert (
        marks(probe_sql.evaluate(**sources, **on(backend), metrics="mrr", every="day", **options))
        == expected
    )
