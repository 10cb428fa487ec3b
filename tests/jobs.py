"""The jobs that between them reach every step: those of `probe-sql check`."""

import re
from dataclasses import replace

from probe_sql.commands.check.cases import CASES, MACROS, cases_for
from probe_sql.commands.check.inputs import INPUTS
from probe_sql.commands.check.trials import Trials
from probe_sql.compiler.macros import FOLDER, macros_for
from probe_sql.compiler.session import open_session
from probe_sql.engines.base import Engine

# For any dialect, as (select, options). Their sources then name tables that cannot be seen.
JOBS = [
    (case.select, {**case.options, "macros": MACROS})
    for case in CASES
    if case.options and not case.needs
]
COMPUTED = {"json_id": "JSON", "json_ids": "JSON", "results": "ARRAY<STRUCT<item_id>>"}
COMPUTED |= {"about": "JSON", "params": "ARRAY<STRUCT<key STRING, value STRUCT<word STRING>>>"}


class Absent(Engine):
    """It knows the columns of the inputs, and runs nothing."""

    def describe(self, table, selected="*"):
        macros = macros_for(self.dialect)
        if selected != "*":
            return dict.fromkeys(re.findall(r" AS (part_\d+)", selected), "VARCHAR")
        given = next(one for one in INPUTS.values() if one.select(macros) in table.sql)
        types = given.types | {name: COMPUTED[name] for name in given.computed}
        return {macros.identifier(name)[1:-1]: of for name, of in types.items()}

    def fetch(self, sql):
        raise AssertionError(f"Planning a case sent a statement: {sql}")


def written_by_check(dialect, cases=None, macros=None):
    """Each case's statement, by its name."""
    with (
        open_session({"dialect": dialect}, compiling=True) as session,
        Absent(dialect, None, {}, False) as engine,
    ):
        trials = Trials(replace(session, engine=engine, macros=macros or session.macros))
        return {case.name: trials.statement(case) for case in cases or cases_for(session.macros)}


def written_steps():
    """Each place in the macros that adds a step, by the start of its comment."""
    call = r"""probe_sql\.(?:reading_)?step\(job, [^\n]+?, (['"])([A-Z].*?)\1"""
    texts = [path.read_text() for path in FOLDER.rglob("*.sql")]
    comments = [comment for text in texts for _, comment in re.findall(call, text)]
    # The one more is the call inside reading_step.
    calls = sum(len(re.findall(r"probe_sql\.(?:reading_)?step\(", text)) for text in texts)
    assert len(comments) + 1 == calls
    return set(comments)


def steps_missed(statements):
    """The steps that no statement has, or has only where its result does not depend on them."""
    reached = []
    for sql in statements:
        *steps, needed = re.split(r"(?m)^(?=-- .*\n\w+ AS )", sql)
        reached.append(needed)
        for step in reversed(steps[1:]):
            name = step.split("\n")[1].split()[0]
            if re.search(rf"\b(FROM|JOIN) {name}\b", needed):
                reached.append(step)
                needed += step
    return {one for one in written_steps() if not any(s.startswith(f"-- {one}") for s in reached)}
