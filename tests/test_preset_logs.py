"""What real sites log that the plainest export lacks, and the other ways to give a preset its events."""

import shlex

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

import probe_sql
from fixtures import vendors
from fixtures.vendors import START, Act, View, bulk, lines
from tests import backends, exports
from tests.exports import flat, mrr
from tests.test_presets import ACTS, DAY, MRR, VIEWS, WINDOWS, every_preset, export, on

GA4 = f"run --rankings events.jsonl --preset ga4 {MRR}"
UBI = f"run --rankings events.jsonl --preset ubi {MRR}"
PAGES = (
    [
        View("v1", "u", START, "search", list("abc")),
        View("v2", "u", START + 5, "search", list("def")),
    ],
    [Act("click", "u", START + 9, "d", "v2")],
)


def events(records):
    return {"events.jsonl": lines(records)}


@pytest.mark.parametrize("way", ["--preset ga4", "--config printed.toml"])
def test_flags_do_the_same_to_a_preset_and_to_its_printed_file(cli, way):
    records = [
        one
        | {"view": getattr(of, "view", None) or of.id}
        | {"items": [item | {"item_revenue": 20} for item in one["items"]]}
        for one, of in zip(export("ga4"), VIEWS + ACTS, strict=True)
    ]
    gold = f"view,item_id,grade\nv0,{VIEWS[0].items[1]},1\n"
    files = events(records) | {"printed.toml": probe_sql.preset("ga4"), "gold.csv": gold}
    job = f"run --rankings events.jsonl {way} --format csv"
    clicks = len({(view.id, item) for view, item in exports.credited(*DAY, "click", 1800)})
    assert cli(f"{job} -m gain -c grade=items.item_revenue", files).gives(20 * clicks / 12)
    assert cli(f"{job} -m mrr -c query=view").gives(mrr(*DAY))
    assert cli(f"{job} -m mrr -c query=view --relevance gold.csv").gives(1 / 2)
    assert cli(f"{job} -m mrr --read bigquery").gives(mrr(*DAY, window=1800))
    assert cli(f"{job} -c rows=true").refuses("-c clicks.rows=")
    assert cli(f"compile --dialect bigquery --rankings events {way}").refuses("--connection")


def paged(preset, place, first=1):
    records = export(preset, *PAGES)
    for record in records:
        is_second = (
            record.get("query_id") == "v2" or record.get("event_timestamp", 0) > START * 10**6
        )
        page = first + is_second if first or is_second else None
        if preset == "ga4":
            key, field = place.split(".")
            value = {"string_value": None, "int_value": None}
            value[field] = page and (page if field == "int_value" else str(page))
            record["event_params"] = [{"key": key, "value": value}]
        else:
            attributes = record["event_attributes"]
            (attributes["position"] if place == "page_depth" else attributes)[place] = page
    return records


@pytest.mark.parametrize(
    ("preset", "place"),
    [
        ("ga4", "page.int_value"),
        ("ga4", "page_number.string_value"),
        ("ubi", "page"),
        ("ubi", "page_depth"),
    ],
)
def test_a_page_among_the_parameters_is_seen(cli, preset, place):
    job = f"run --rankings events.jsonl --preset {preset} {MRR}"
    assert cli(job, events(paged(preset, place))).refuses("--page-size")
    assert cli(f"{job} --page-size 3").gives(1 / 4 / 2)
    assert cli(f"{job} -c page=").gives(1 / 2)


@pytest.mark.parametrize(
    ("backend", "place"), on(("postgres clickhouse", "page")), indirect=["backend"]
)
def test_and_one_in_json_text(run, place):
    job, table = "--rankings {events} --preset ubi -m mrr", flat(paged("ubi", place))
    assert run(job, events=table).refuses("--page-size")
    assert run(f"{job} --page-size 3", events=table).gives(1 / 4 / 2)


def test_and_one_in_a_column_of_its_own(cli):
    records = [one | {"page": 1 + at} for at, one in enumerate(export("ga4", *PAGES))]
    assert cli(f"{GA4} --page-size 3", events(records)).gives(1 / 4 / 2)


def test_the_advice_on_a_first_page_that_has_no_parameter(cli):
    refusal = cli(GA4, events(paged("ga4", "page.int_value", first=0)))
    assert refusal.refuses("--first-page 0")
    advice = refusal.err.partition("--page-size N")[2].partition(", where")[0]
    assert cli(f"{GA4} --page-size 3 {advice}").gives(1 / 4 / 2)


def test_ubis_hit_lists_where_no_impression_is_logged(cli):
    views = [*VIEWS, View("none", "u0", START, "zz", [])]
    queries = [
        one | {"query_response_hit_ids": view.items}
        for one, view in zip(vendors.ubi_queries(views), views, strict=True)
    ]
    acts = export("ubi", [], ACTS)
    files = events(acts) | {"queries.jsonl": lines(queries)}
    files["both.ndjson"] = bulk(ubi_queries=queries, ubi_events=acts)
    advice = "--preset ubi-hits --rankings queries.jsonl --clicks events.jsonl"
    assert cli(f"{UBI} --requests queries.jsonl", files).refuses(advice)
    assert cli(f"run {advice} {MRR}").gives(mrr(*DAY) * 12 / 13, n=13)
    assert cli(f"run --preset ubi-hits --rankings both.ndjson {MRR}").gives(mrr(*DAY) * 12 / 13)


@every_preset
@pytest.mark.parametrize(
    "held",
    [
        list,
        pd.DataFrame,
        pa.Table.from_pylist,
        lambda records: pa.Table.from_pylist(records).to_reader(),
        lambda records: duckdb.connect().from_arrow(pa.Table.from_pylist(records)),
        lambda records: {"named": records},
    ],
    ids=["dicts", "pandas", "arrow", "stream", "relation", "named"],
)
def test_events_that_python_holds(preset, held):
    records = export(preset)
    if preset == "ga4":  # as BigQuery writes JSON, with no field that is empty
        records[1]["event_params"].append({"key": "ga_session_id", "value": {"int_value": "1"}})
    result = probe_sql.evaluate(rankings=held(records), preset=preset, metrics="mrr")
    assert result["mrr"] == pytest.approx(mrr(*DAY, window=WINDOWS[preset]))


def test_a_parameter_as_ga4_spells_it(cli):
    outcome = cli(
        f"{GA4} --by term=event_params.search_term.value.string_value", events(export("ga4"))
    )
    assert outcome.by("term") == pytest.approx(
        {f"term {name}": mrr(*DAY, window=1800, only=name) for name in ("search", "related")}
    )


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-c grade=items.item_revenue", "items has no field item_revenue. There are: item_id"),
        ("--by event_params.search_term.string_valeu", "Did you mean string_value?"),
        ("--where \"items.list = 'search'\"", "--where: in events.jsonl, items has no field list"),
        ("--drop-items items.is_ad", "items has no field is_ad"),
        ("-c item=LOWER(items[].sku)", "items has no field sku"),
    ],
)
def test_a_field_that_is_not_there(cli, flags, words):
    assert cli(f"{GA4} {flags}", events(export("ga4"))).refuses(words)


@pytest.mark.parametrize("preset", ["ga4", "snowplow"])
@pytest.mark.parametrize("wait", [0, 1])
def test_a_click_that_names_its_list_goes_to_no_carousel(cli, preset, wait):
    views = [
        View("v1", "u", START, "first", list("abc")),
        View("v2", "u", START + wait, "related", list("xyza")),
    ]
    records = export(preset, views, [Act("click", "u", START + 9, "a", "v1")])
    job = f"run --rankings events.jsonl --preset {preset} {MRR}"
    assert cli(job, events(records)).gives(1 / 4 / 2)
    if preset == "ga4":
        records[-1]["items"][0]["item_list_name"] = "first"
    else:
        records[-1][vendors.ACTION]["name"] = "first"
    assert cli(job, events(records)).gives(1 / 2)
    assert cli(f"{job} -c list=").gives(1 / 4 / 2)


def test_snowplows_lists_need_no_name(cli):
    records = [
        one | {vendors.ACTION: {"type": one[vendors.ACTION]["type"]}} for one in export("snowplow")
    ]
    outcome = cli(f"run --rankings events.jsonl --preset snowplow {MRR}", events(records))
    assert outcome.gives(mrr(*DAY, window=1800))


@pytest.mark.parametrize(
    ("preset", "none"), [("ga4", "(not set)"), ("snowplow", None), ("ubi", None)]
)
def test_events_with_no_item_are_counted(cli, preset, none):
    job, itemless = (
        f"run --rankings events.jsonl --preset {preset} {MRR}",
        [Act("click", "u0", START, none, "v0")],
    )
    outcome = cli(job, events(export(preset, VIEWS, ACTS + itemless * 2)))
    assert outcome.gives(mrr(*DAY, window=WINDOWS[preset]))
    assert "events with no item, left out: 2\n" in outcome.err
    assert cli(job, events(export(preset, VIEWS, itemless))).refuses("no event has an item")


@pytest.mark.parametrize(
    ("backend", "preset"),
    on(("files postgres", "ga4"), ("files clickhouse", "snowplow")),
    indirect=["backend"],
)
def test_what_has_no_user_is_counted_and_credits_nothing(run, preset):
    job = f"--rankings {{events}} --preset {preset} -m mrr"
    unknown = export(
        preset,
        [View("x", None, START, "search", list("ab"))],
        [Act("click", None, START + 1, "a", "x")],
    )
    outcome = run(job, events=flat(export(preset, *PAGES) + unknown))
    assert outcome.gives(1 / 2, n=2)
    assert "items shown to no unit, left out with their lists: 2\n" in outcome.err
    assert "within the window: 1\n" in outcome.err
    assert run(job, events=flat(unknown)).refuses("no list has a unit")


LONG = [View("v", "u", START, "search", list("abcdefghijkl"))], [Act("click", "u", START, "c", "v")]


@pytest.mark.parametrize(
    ("condition", "keeps_third"),
    [
        ("{} <= 3", True),
        ("{} < 3", False),
        ("{} <= '10'", True),
        ("'10' >= {}", True),
        ("{} > '10'", False),
        ("{} BETWEEN '2' AND '10'", True),
        ("({0} < 2 OR {0} >= '10')", False),
        ("{} IN (1, 3)", True),
        ("{} + 1 = 4", True),
        ("{} <> '(not set)'", True),
        ("LENGTH({}) < 2", True),
    ],
)
def test_a_position_that_is_text_is_compared_as_a_number(cli, condition, keeps_third):
    sql = shlex.quote(condition.format("items.item_list_index"))
    assert cli(f"{GA4} --where {sql}", events(export("ga4", *LONG))).gives(keeps_third / 3)
    assert cli(f"{GA4} --drop-items {sql}").gives((not keeps_third) / 3)


@backends.QUICK
def test_so_it_is_in_a_column_and_in_json_text(run):
    log = [["query_id", "rank", "item_id", "clicked"], ["q", "3", "a", 1], ["q", "11", "b", 1]]
    assert run("--rankings {log} -m recall -m mrr --where \"rank <= '10'\"", log=log).gives(
        1 / 2, 1 / 3
    )
    job = (
        "--rankings {events} --preset ubi -m mrr --where 'event_attributes.position.ordinal <= 10'"
    )
    assert run(job, events=flat(export("ubi", *LONG))).gives(1 / 3)


def advised(refusal):
    return refusal.err.partition("To leave them out, add ")[2].strip()


def test_impressions_with_no_request_id_are_counted_and_can_be_left_out(cli):
    strays = [View(id, "u0", START, "home", ["z"]) for id in (None, "")]
    files = events(export("ubi", VIEWS + strays, ACTS)) | {
        "q.jsonl": lines(vendors.ubi_queries(VIEWS))
    }
    refusal = cli(UBI, files)
    assert refusal.refuses(': 2, such as one of item "z"')
    assert cli(f"{UBI} {advised(refusal)}").gives(mrr(*DAY), n=12)
    job = f"{UBI} --requests q.jsonl"
    assert cli(f"{job} {advised(cli(job))}").gives(mrr(*DAY), n=12)


def test_a_click_on_such_a_list_goes_to_no_other(cli):
    views = [
        View("v1", "u", START, "search", list("ab")),
        View("v2", "u", START + 5, "home", list("a")),
    ]
    records = export(
        "ga4", views, [Act("click", "u", START + 1, "b", ""), Act("click", "u", START + 9, "a", "")]
    )
    records[0]["event_params"].append({"key": "search_id", "value": {"string_value": "s1"}})
    job = f"{GA4} -c query=event_params.search_id.string_value"
    assert cli(f"{job} {advised(cli(job, events(records)))}").gives(1 / 2, n=1)


@pytest.mark.parametrize("preset", ["ga4", "snowplow"])
def test_requests_that_are_not_the_lists_are_blamed_and_not_the_events(cli, preset):
    job = f"run --rankings events.jsonl --preset {preset} {MRR}"
    files = events(export(preset, *vendors.day(pages=30)))
    assert cli(f"{job} --requests events.jsonl", files).refuses("--requests", "-c requests.rows=")
    files = {"q.csv": f"request_id,user_id,ts\nr1,u0,{START}\n"}
    assert cli(f"{job} --requests q.csv", files).refuses("60 lists have no request")
