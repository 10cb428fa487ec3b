"""Numbers written with a decimal comma or with thousands marks.

DuckDB's `decimal_separator` and `thousands` drop a mark wherever it stands, and so read 0,9 as 9.
"""

import re
from collections.abc import Iterable

from probe_sql.engines.duck_quoting import literal, quoted

# Numbers as written with each decimal mark; the other one may group thousands.
WRITTEN = {
    "point": r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?([eE][-+]?\d+)?",
    "comma": r"[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][-+]?\d+)?",
}
# Those with a mark that fit both, such as 1,234.
IN_DOUBT = r"[-+]?[1-9]\d{0,2}[.,]\d{3}([eE][-+]?\d+)?"
ADVICE = "reads differently with a decimal point or comma. Add --decimal point or --decimal comma."


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that some of these numbers can only be read with, if they agree."""
    marks = set()
    for cell in {cell for cell in cells if "," in cell or "." in cell}:
        readings = [mark for mark, form in WRITTEN.items() if re.fullmatch(form, cell)]
        if len(readings) == 1:
            marks.add(readings[0])
    return marks.pop() if len(marks) == 1 else None


def plain_number(name: str, mark: str | None, separator: str, label: str) -> str:
    """SQL for a cell with a decimal point and no thousands marks. Other text stays as it is."""
    cell = quoted(name)
    is_plain = f"NOT contains({cell}, ',')"
    # Semicolons separate cells where the comma is the decimal mark, so 1.234 is in doubt there.
    if mark == "comma" or (mark is None and separator == ";"):
        is_plain += f" AND NOT contains({cell}, '.')"
    outcomes = {}
    if mark is None:
        before, after = literal(f'{label}: {name} "'), literal(f'" {ADVICE}')
        outcomes[IN_DOUBT] = f"error({before} || {cell} || {after})"
    if mark != "comma":
        outcomes[WRITTEN["point"]] = f"replace({cell}, ',', '')"
    if mark != "point":
        outcomes[WRITTEN["comma"]] = f"replace(replace({cell}, '.', ''), ',', '.')"
    branches = "".join(
        f"\n  WHEN regexp_full_match({cell}, {literal(form)}) THEN {outcome}"
        for form, outcome in outcomes.items()
    )
    return f"CASE WHEN {is_plain} THEN {cell}{branches}\n  ELSE {cell} END"
