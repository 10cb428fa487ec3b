"""The vendors' exports, as they are."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import probe_sql
from fixtures import vendors
from fixtures.vendors import View, bulk, lines
from tests import backends, exports
from tests.dbt_project import Project, needs_dbt
from tests.exports import flat, mrr

VIEWS, ACTS = DAY = vendors.day()
WINDOWS = {"ubi": None, "ga4": 1800, "snowplow": 1800}
CARTS = {
    "ubi": "action_name = 'add_to_cart'",
    "ga4": "event_name = 'add_to_cart'",
    "snowplow": f"{vendors.ACTION}.type = 'add_to_cart'",
}
MRR = "-m mrr --format csv"
every_preset = pytest.mark.parametrize("preset", WINDOWS)


def export(preset, *day, **settings):
    return getattr(vendors, preset)(*(day or DAY), **settings)


def test_the_ubi_sample_as_it_is(cli, reference):
    sample = reference / "ubi/ubi_queries_events.ndjson"
    outcome = cli(f"run --rankings {sample} --preset ubi --max-bad 0.2 -m hit_rate {MRR}")
    assert outcome.column("value") == pytest.approx([0.302128, 0.158555], abs=5e-7)
    assert (outcome.column("n"), outcome.column("skipped")) == ([235] * 2, [27] * 2)


@every_preset
@pytest.mark.parametrize("seed", [1, 2])
def test_exported_files(cli, preset, seed):
    day = vendors.day(seed, pages=30)
    pq.write_table(pa.Table.from_pylist(export(preset, *day)), "events.parquet")
    files = {"events.jsonl": lines(export(preset, *day))}
    assert cli(f"run --rankings events.jsonl --preset {preset} {MRR}", files).gives(
        mrr(*day, window=WINDOWS[preset]), n=60
    )
    flags = f'--preset {preset} -c "clicks.rows={CARTS[preset]}" {MRR}'
    assert cli(f"run --rankings events.parquet {flags}").gives(mrr(*day, "cart", WINDOWS[preset]))


def on(*cases):
    """Each case on the engines that its first value names."""
    return [
        pytest.param(*one.values, *rest, marks=one.marks, id=f"{one.values[0]}-{rest[0]}")
        for engines, *rest in cases
        for one in backends.chosen(*engines.split())
    ]


# Snowplow's names are too long for PostgreSQL. The stand-in for Snowflake takes long over each.
@pytest.mark.parametrize(
    ("backend", "preset"),
    on(
        ("files duckdb postgres clickhouse bigquery redshift spark", "ubi"),
        ("files duckdb postgres clickhouse redshift trino", "ga4"),
        ("files duckdb clickhouse", "snowplow"),
    ),
    indirect=["backend"],
)
def test_tables_of_json_text(run, preset):
    outcome = run(f"--rankings {{events}} --preset {preset} -m mrr", events=flat(export(preset)))
    assert outcome.gives(mrr(*DAY, window=WINDOWS[preset]), n=12)


@pytest.mark.parametrize(
    ("backend", "preset", "name", "prefix"),
    on(
        ("bigquery", "ga4", "event_params.search_term.string_value", "term "),
        ("bigquery spark", "snowplow", f"{vendors.ACTION}.name", ""),
    ),
    indirect=["backend"],
)
def test_in_the_warehouse_with_its_own_types(backend, preset, name, prefix):
    result = probe_sql.evaluate(
        rankings=exports.nested(export(preset), backend.name),
        preset=preset,
        by=f"list={name}",
        metrics="mrr",
        dialect=backend.name,
        connection=backend.connection,
    )
    assert dict(zip(result.column("list"), result.column("value"), strict=True)) == pytest.approx(
        {prefix + one: mrr(*DAY, window=1800, only=one) for one in ("related", "search")}
    )


@pytest.mark.parametrize("backend", backends.chosen("snowflake"), indirect=True)
def test_snowplow_in_variants(backend):
    """Only the first step, as the stand-in takes long over each path."""
    events = exports.nested(export("snowplow"), "snowflake")
    rows = probe_sql.evaluate(
        rankings=events, preset="snowplow", step="unchecked_rows", connection=backend.connection
    ).rows
    assert sorted((row["query_id"], row["position"], row["item_id"]) for row in rows) == sorted(
        (view.id, place, item) for view in VIEWS for place, item in enumerate(view.items, 1)
    )


def test_revenue_and_arms_from_ga4s_parameters(cli):
    def priced(record):
        arm = {"key": "arm", "value": {"string_value": record["user_pseudo_id"]}}
        items = [item | {"item_revenue": 2.5} for item in record["items"]]
        name = record["event_name"].replace("add_to_cart", "purchase")
        return record | {"event_name": name, "event_params": [arm], "items": items}

    files = {"events.jsonl": lines(map(priced, export("ga4")))}
    flags = "--rankings events.jsonl --preset ga4 -c run=event_params.arm.string_value"
    flags += " -c \"clicks.rows=event_name = 'purchase'\" --within 7d -c grade=items.item_revenue"
    revenue = dict.fromkeys(("u0", "u1", "u2"), 0)
    for view, _ in exports.credited(*DAY, "cart", 7 * 86400):
        revenue[view.user] += 2.5 / 4  # each user saw four lists
    outcome = cli(f"run {flags} -m gain@10 --format csv", files)
    assert outcome.by("run") == pytest.approx(revenue)


@every_preset
def test_it_prints_as_a_probe_toml(cli, preset):
    files = {"probe.toml": cli(f"preset {preset}").out, "events.jsonl": lines(export(preset))}
    assert files["probe.toml"] == probe_sql.preset(preset)
    assert cli(f"run --rankings events.jsonl {MRR}", files).gives(mrr(*DAY, window=WINDOWS[preset]))


def test_flags_win_over_probe_toml_and_that_over_the_preset(cli):
    toml = f'preset = "ga4"\nwithin = "60s"\n[columns.clicks]\nrows = "{CARTS["ga4"]}"\n'
    files = {"probe.toml": toml, "events.jsonl": lines(export("ga4"))}
    expected = [mrr(*DAY, "cart", window) for window in (60, 7200)]
    assert len({*expected, mrr(*DAY, "cart", 1800), mrr(*DAY, "click", 60)}) == 4
    assert cli(f"run --rankings events.jsonl {MRR}", files).gives(expected[0])
    assert cli(f"run --rankings events.jsonl --within 2h {MRR}").gives(expected[1])


def test_a_role_with_no_source_takes_the_place_of_the_presets_for_each(cli):
    records = [
        record | {"view": getattr(of, "view", None) or of.id}
        for record, of in zip(export("ga4"), VIEWS + ACTS, strict=True)
    ]
    files = {"events.jsonl": lines(records)}
    flags = f"run --rankings events.jsonl --preset ga4 {MRR}"
    assert cli(f"{flags} -c query=view", files).gives(mrr(*DAY))
    assert cli(f"{flags} -c rows=true").refuses("-c clicks.rows=")


@every_preset
def test_judgments_in_place_of_its_clicks(cli, preset):
    query = {"ga4": f"u0 | {vendors.START}000000 | (not set) | search"}.get(preset, "v0")
    first, second, *_ = VIEWS[0].items
    files = {"events.jsonl": lines(export(preset))}
    files["gold.csv"] = f"query_id,item_id,grade\n{query},{first},0\n{query},{second},1\n"
    flags = f"--relevance gold.csv --preset {preset} {MRR}"
    assert cli(f"run --rankings events.jsonl {flags}", files).gives(1 / 2, n=1)


def test_ubis_queries_count_the_searches_that_showed_nothing(cli):
    queries = vendors.ubi_queries([*VIEWS, VIEWS[0], View("none", "u0", vendors.START, "zz", [])])
    files = {
        "both.ndjson": bulk(ubi_queries=queries, ubi_events=export("ubi")),
        "queries.ndjson": bulk(ubi_queries=queries),
        "events.ndjson": bulk(ubi_events=export("ubi")),
    }
    assert cli(f"run --preset ubi --rankings both.ndjson {MRR}", files).gives(mrr(*DAY), n=12)
    for events, requests in (("both", "both"), ("events", "queries")):
        flags = f"--preset ubi --rankings {events}.ndjson --requests {requests}.ndjson"
        assert cli(f"run {flags} {MRR}").gives(mrr(*DAY) * 12 / 13, n=13)
        assert "zz" in cli(f"gaps {flags}").out


@backends.QUICK
def test_ubis_indices_as_two_tables(run):
    searches = vendors.ubi_queries([*VIEWS, View("none", "u0", vendors.START, "zz", [])])
    queries = flat([one | {"query_attributes": {"kind": one["user_query"]}} for one in searches])
    flags = "--preset ubi --rankings {events} --requests {queries} -m mrr --by user_query"
    assert run(flags, events=flat(export("ubi")), queries=queries).gives(
        mrr(*DAY, only="related"), mrr(*DAY, only="search"), 0, n=[6, 6, 1]
    )
    flags += " --where \"query_attributes.kind <> 'related'\""
    assert run(flags, events=flat(export("ubi")), queries=queries).gives(
        mrr(*DAY, only="search"), 0, n=[6, 1]
    )


@pytest.mark.parametrize(("preset", "first"), [("ubi", 1), ("ga4", 0)])
def test_a_site_that_counts_otherwise_is_refused_with_the_mending_flag(cli, preset, first):
    files = {"events.jsonl": lines(export(preset, first=first))}
    command = f"run --rankings events.jsonl --preset {preset} {MRR}"
    assert cli(command, files).refuses(f"--first-rank {first}")
    assert cli(f"{command} --first-rank {first}").gives(mrr(*DAY, window=WINDOWS[preset]))


def test_lists_that_are_sent_in_pieces_are_refused_until_they_are_joined(cli):
    pieces = [
        record
        | {"items": [item], "event_timestamp": record["event_timestamp"] - number, "view": view}
        for view, record in enumerate(export("ga4"))
        for number, item in enumerate(record["items"])
    ]
    command = f"run --rankings events.jsonl --preset ga4 {MRR}"
    assert cli(command, {"events.jsonl": lines(pieces)}).refuses("in pieces", "-c rankings.query=")
    assert cli(f"{command} -c rankings.query=view").gives(mrr(*DAY, window=1800), n=12)


def test_what_ga4_calls_not_set_is_no_position_and_no_item(cli):
    def changed(**fields):
        return lines(
            record
            | {
                "items": [
                    item | {"item_name": item["item_id"]} | fields for item in record["items"][::-1]
                ]
            }
            for record in export("ga4")
        )

    command, expected = f"run --rankings events.jsonl --preset ga4 {MRR}", mrr(*DAY, window=1800)
    assert cli(command, {"events.jsonl": changed(item_list_index="(not set)")}).refuses("-c rank=")
    assert cli(f"{command} -c rank=").gives(expected)
    assert cli(command, {"events.jsonl": changed(item_id="(not set)")}).refuses("-c item=")
    assert cli(f"{command} -c item=items.item_name").gives(expected)


def test_ga4_as_bigquery_writes_json_with_users_who_did_not_consent(cli):
    unknown = [record | {"user_pseudo_id": None} for record in export("ga4")]
    other = export("ga4")[0] | {"event_name": "page_view", "items": []}
    records = [*export("ga4"), *unknown, other]
    records = [one | {"event_timestamp": str(one["event_timestamp"])} for one in records]
    flags = "--rankings events.jsonl --preset ga4"
    outcome = cli(f"run {flags} --every day {MRR}", {"events.jsonl": lines(records)})
    assert outcome.gives(mrr(*DAY, window=1800), n=12)
    assert "items shown to no unit, left out with their lists: 36\n" in outcome.err
    lost = 24 - len(list(exports.credited(*DAY, "click", 1800)))
    assert f"events that found no list within the window: {lost}\n" in outcome.err
    assert "term related" in cli(f"gaps {flags}").out


@pytest.mark.parametrize(
    ("backend", "preset", "name"),
    on(
        ("files postgres", "ga4", "items.item_list_name"),
        ("files clickhouse", "snowplow", f"{vendors.ACTION}.name"),
    ),
    indirect=["backend"],
)
def test_a_lists_name_picks_lists_and_empties_none(run, preset, name):
    flags = f"--rankings {{events}} --preset {preset} -m mrr --where \"{name} = 'search'\""
    assert run(flags, events=flat(export(preset))).gives(mrr(*DAY, window=1800, only="search"), n=6)


@every_preset
def test_read_leaves_a_preset_as_it_is(cli, preset):
    files = {"events.jsonl": lines(export(preset))}
    outcome = cli(f"run --rankings events.jsonl --preset {preset} --read bigquery {MRR}", files)
    assert outcome.gives(mrr(*DAY, window=WINDOWS[preset]))


def test_a_history_goes_on_and_keeps_what_the_preset_stood_for(cli):
    day = vendors.day(3, pages=40)
    flags = f"--rankings events.jsonl --preset ga4 --every hour {MRR}"
    early = [
        one
        for one in export("ga4", *day)
        if one["event_timestamp"] < (vendors.START + 9000) * 10**6
    ]
    assert cli(f"monitor {flags} --into h.duckdb", {"events.jsonl": lines(early)}).rows
    kept = cli(f"monitor {flags} --into h.duckdb", {"events.jsonl": lines(export("ga4", *day))})
    total = sum(value * n for value, n in zip(kept.column("value"), kept.column("n"), strict=True))
    assert total / 80 == pytest.approx(mrr(*day, window=1800))
    assert cli(f"monitor {flags} --into h.duckdb --within 1h").refuses("within 30m")


def test_in_a_sql_file(cli):
    model = "SELECT value FROM ({{ probe_sql.evaluate(rankings='e.jsonl', preset='ga4', metrics='mrr') }})"
    files = {"e.jsonl": lines(export("ga4")), "model.sql": model}
    assert cli("run model.sql --format csv", files).gives(mrr(*DAY, window=1800))


def test_what_a_preset_cannot_do_is_refused(cli):
    files = {"ga4.jsonl": lines(export("ga4"))}
    assert cli("run --rankings ga4.jsonl --preset ga5", files).refuses("--preset", "snowplow")
    assert cli("run --rankings ga4.jsonl --preset ubi").refuses("has no column")
    assert cli("run --ranks ga4.jsonl --preset ga4").refuses("--rankings")
    assert cli("run --rankings a=ga4.jsonl --rankings b=ga4.jsonl --preset ga4").refuses("--clicks")
    assert cli("compile --dialect bigquery --rankings events --preset ga4").refuses("--connection")
    with pytest.raises(probe_sql.InputError, match="ga4, snowplow, ubi"):
        probe_sql.preset("ga5")


@needs_dbt
def test_in_dbt(tmp_path):
    project = Project(tmp_path)
    for preset in WINDOWS:
        pq.write_table(pa.Table.from_pylist(export(preset)), project.folder / f"{preset}.parquet")
        models = {
            f"{preset}_events": f"SELECT * FROM '{project.folder}/{preset}.parquet'",
            f"{preset}_mrr": f"{{{{ probe_sql.evaluate(rankings=ref('{preset}_events'), "
            f"preset={preset!r}, metrics=[probe_sql.mrr()]) }}}}",
        }
        for name, sql in models.items():
            (project.folder / f"models/{name}.sql").write_text(sql)
    project.run("run", "--select", *(f"+{preset}_mrr" for preset in WINDOWS))
    for preset in WINDOWS:
        (tmp_path / "read.sql").write_text(f"SELECT value FROM {preset}_mrr")
        result = probe_sql.evaluate(tmp_path / "read.sql", connection=project.connection)
        assert result.column("value") == pytest.approx([mrr(*DAY, window=WINDOWS[preset])])
