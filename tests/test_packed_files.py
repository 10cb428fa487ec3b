"""Workbooks, zip archives, Feather and ORC."""

import io
import zipfile
from datetime import date

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import feather, orc, parquet

LISTS = [["query_id", "item_id", "score"], [1, "é", 0.125], [1, "007", 1.375], [2, 11, 3.0]]
CSV = "".join(",".join(map(str, row)) + "\n" for row in LISTS)
TRUTH = {"truth.csv": "query_id,item_id\n1,é\n2,11\n"}
JUDGED = "--relevance truth.csv -m mrr --format csv"


def workbook(formats=(), **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()  # its first sheet stays empty
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    book.save(content)
    return content.getvalue()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def columnar(write):
    rows = {"query_id": [1, 1, 2], "item_id": ["é", "007", "11"], "score": [0.125, 1.375, 3]}
    sink = pa.BufferOutputStream()
    write(pa.table(rows), sink)
    return sink.getvalue().to_pybytes()


def write_stream(rows, sink):
    with pa.ipc.new_stream(sink, rows.schema) as stream:
        stream.write(rows)


PACKED = {
    "a.xlsx": workbook(lists=LISTS),
    "titled.xlsx": workbook(lists=[["Search export"], [], *([None, *row] for row in LISTS), [""]]),
    "a.csv.zip": zipped({"a.csv": CSV, "__MACOSX/._a.csv": "\0"}),
    "a.json.zip": zipped({"in/a.json": '{"1": ["007", "é"], "2": [11]}'}),
    "a.parquet.zip": zipped({"a.parquet": columnar(parquet.write_table)}),
    "a.feather": columnar(feather.write_feather),
    "a.arrow": columnar(write_stream),
    "a.orc": columnar(orc.write_table),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_is_read_whole_or_not_at_all(cli, name):
    whole, command = PACKED[name], f"run --rankings {name} {JUDGED}"
    assert cli(command, TRUTH | {name: whole}).gives(0.75, n=2)
    assert cli(f"run --rankings - {JUDGED}", stdin=whole).gives(0.75, n=2)
    assert cli(command, {name: whole[: len(whole) * 9 // 10]}).refuses(name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", workbook(one=LISTS[:3], two=[LISTS[0], LISTS[3]])),
        (
            "a.zip",
            zipped({"one": CSV.rpartition("2,11")[0], "two": "query_id,item_id,score\n2,11,3"}),
        ),
    ],
    ids=["sheets", "files"],
)
def test_one_of_several_is_not_picked_by_guess(cli, name, content):
    outcome = cli(f"run --rankings {name} {JUDGED}", TRUTH | {name: content})
    assert outcome.refuses("one, two", f"{name}/one", f"{name}/*")
    assert cli(f"run --rankings {name}/one {JUDGED}").gives(0.25, n=2)
    assert cli(f"run --rankings {name}/* {JUDGED}").gives(0.75, n=2)
    assert cli(f"run --rankings {name}/tow {JUDGED}").refuses("Did you mean two?")


def test_a_sheet_of_remarks_is_skipped_aloud(cli):
    files = TRUTH | {"a.xlsx": workbook(about=[["Exported in March"]], lists=LISTS)}
    outcome = cli(f"run --rankings a.xlsx {JUDGED}", files)
    assert outcome.gives(0.75, n=2)
    assert "no table: about" in outcome.err


def test_a_sheets_cells_are_read_as_shown(cli):
    rows = [
        ["query_id", "item_id", "rank", "clicked", "day"],
        [1, 7, 2, True, date(2026, 3, 1)],
        [1, 7, 1, False, date(2026, 3, 1)],
        [2, 7, 1, True, date(2026, 3, 2)],
    ]
    files = {"a.xlsx": workbook([("B2", "000")], log=rows)}
    command = "run --rankings a.xlsx -m mrr --format csv"
    assert cli(f"{command} --by day", files).by("day") == {"2026-03-01": 0.5, "2026-03-02": 1}
    assert cli(f"{command} --where \"item_id = '007'\" --by day").rows[0]["value"] == "0.5"


def test_flags_for_text_do_not_garble_a_workbook(cli):
    files = {"a.xlsx": workbook(lists=[*LISTS, [2, "b", 2.125]])}
    files["truth.csv"] = TRUTH["truth.csv"].encode("cp1252")
    assert cli(f"run --rankings a.xlsx {JUDGED} --encoding cp1252 --decimal comma", files).gives(
        0.75
    )


def test_a_formula_with_no_result_is_not_an_empty_cell(cli):
    files = {"a.xlsx": workbook(ranks=[["query_id", "rank"], ["a", 1], ["b", "=B2+1"]])}
    assert cli("run --ranks a.xlsx", files).refuses("=B2+1")


def test_options_may_name_the_archive(cli):
    files = TRUTH | {"a.zip": zipped({"a.csv": CSV.partition("\n")[2].encode("cp1252")})}
    flags = "--encoding a.zip=cp1252 --fields a.zip=query,item,score"
    assert cli(f"run --rankings a.zip {JUDGED} {flags}", files).gives(0.75)


def test_a_header_that_starts_like_orc(cli):
    assert cli("run --ranks a.csv -m mrr --format csv", {"a.csv": "ORCID,rank\na,2\n"}).gives(0.5)
