"""Tests that the slow engines are spared, as other tests send them all of the same SQL."""

from pathlib import Path

SLOW = {"trino", "spark", "bigquery", "snowflake"}
LISTED = Path(__file__).with_suffix(".txt")  # written by `python -m scripts.repeats`


def engine_of(test):
    return test.callspec.params.get("backend") if hasattr(test, "callspec") else None


def name_of(test):
    """The same on every engine."""
    return f"{test.path.stem}::{test.name}".replace(engine_of(test), "*")


def repeats_among(tests):
    listed = set(LISTED.read_text("utf-8").splitlines())
    return {test for test in tests if engine_of(test) in SLOW and name_of(test) in listed}
