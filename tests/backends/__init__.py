"""The places where the tests' tables can live."""

from tests.backends import local

STARTERS = {"files": local.files, "duckdb": local.database}


def chosen():
    return list(STARTERS)


def start(name, folder):
    return STARTERS[name](folder)
