"""probe.toml, and shell completion."""

import pytest
from click.shell_completion import ShellComplete

import probe_sql
from probe_sql.cli import main

LOG = "id,item_id,rank,tap,arm\n1,a,2,1,x\n2,a,1,1,y\n"
CONFIG = """\
rankings = "log.csv"
metric = "mrr"
format = "csv"
[columns]
query = "id"
rankings.grade = "tap"
"""


def test_the_file_is_the_whole_command_and_flags_win(cli):
    files = {
        "log.csv": LOG,
        "ranks.csv": "id,rank\n1,4\n",
        "probe.toml": "per-query = true\n" + CONFIG,
    }
    assert cli("run", files).gives(0.5, 1)
    assert cli("run --no-per-query").gives(0.75)
    assert cli("run --no-per-query -m hit_rate@1 -c run=arm").gives(0, 1)
    assert "FROM" in cli("compile").out
    assert cli("metrics").status == 0


def test_paths_are_relative_to_the_file(cli):
    files = {"team/log.csv": LOG, "team/other.toml": "\ufeff" + CONFIG.replace("\n", "\r\n")}
    assert cli("run --config team/other.toml", files).gives(0.75)
    assert probe_sql.evaluate(config="team/other.toml")["mrr"] == 0.75


def test_other_input_takes_the_place_of_the_files(cli):
    files = {
        "ranks.csv": "rank\n4\n",
        "probe.toml": 'rankings = "log"\nclicks = "taps"\nk = [1, 5]',
    }
    assert cli("run --ranks ranks.csv -m mrr --format csv", files).gives(0, 0.25)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("max_bda = 1", "Did you mean max_bad?"),
        ('renumber = "no"', "true or false"),
        ('max-bad = "1%"', "a number"),
        ("where = ", "line 1"),
        ("metrics = 'map'", "twice"),
    ],
)
def test_a_mistake_in_the_file(cli, line, words):
    assert cli("run", {"probe.toml": f"{line}\n{CONFIG}"}).refuses("probe.toml", words)


def test_completion_offers_metrics_and_dialects():
    complete = ShellComplete(main, {}, "probe-sql", "_PROBE_SQL_COMPLETE").get_completions
    assert [item.value for item in complete(["run", "-m"], "nd")] == ["ndcg"]
    assert [item.value for item in complete(["run", "--dialect"], "sn")] == ["snowflake"]
