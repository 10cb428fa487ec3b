"""What the statements of one call share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from probe_sql.compiler.macros import Macros, macros_for
from probe_sql.engines import Engine, open_engine
from probe_sql.errors import InputError
from probe_sql.options.settings import Settings
from probe_sql.sources.opening import Opener


@dataclass
class Session:
    engine: Engine
    macros: Macros
    sources: Opener


@contextmanager
def open_session(settings: Settings, compiling: bool = False) -> Iterator[Session]:
    with open_engine(settings, compiling) as engine:
        sources = Opener(engine, settings.get("output"))
        try:
            yield Session(engine, macros_for(engine.dialect), sources)
        except InputError as error:
            error.args = (sources.copies.naming_originals(str(error)),)
            raise
