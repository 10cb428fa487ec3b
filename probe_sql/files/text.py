"""Reads text files as tables of text: every cell as written, less the spaces around it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.errors import InputError, shortened
from probe_sql.files.cell_types import typed
from probe_sql.files.decoding import readable
from probe_sql.files.layout import SPACES, TREC_RUN, Layout, cells, find_layout
from probe_sql.files.reading import Reading, literal, path_list, quoted
from probe_sql.tables import Table

SAMPLE_LINES = 1000
# Files up to this size are read by one thread, which lets DuckDB take rows of spaces alone.
TYPED_BY_HAND = 8 << 20


def open_text(table: Table, paths: list[Path], reading: Reading, engine: Engine) -> Table:
    groups: dict[Layout, list[Path]] = defaultdict(list)
    samples: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        file = readable(path, reading.encodings, engine)
        sample = engine.fetch(f"FROM {whole_lines([file])} LIMIT {SAMPLE_LINES}")[1]
        lines = [(line or "").lstrip("\ufeff") for (line,) in sample]
        layout = find_layout(lines, reading, str(path))
        groups[layout].append(file)
        for line in lines[layout.skipped :] if len(groups[layout]) == 1 else []:
            if layout.is_trec and (line.lstrip().startswith("#") or samples):
                continue
            for name, cell in zip(names_of(layout), cells(line, layout.separator), strict=False):
                samples[name].append(cell)
        if titles := [line for line in lines[: max(layout.skipped - 1, 0)] if line.strip(" \t,;|")]:
            table.notes.append(
                f'{path}: skipped what is above the header: "{shortened(titles[0])}"'
            )

    first = next(iter(groups))
    for layout, files in groups.items():
        if set(layout.names) != set(first.names):
            raise InputError(
                f"{files[0]} has the columns {', '.join(layout.names)}, but "
                f"{groups[first][0]} has {', '.join(first.names)}."
            )
    one_run = first.names == TREC_RUN and not {"run", "rankings.run"} & reading.mapping.keys()
    tag = samples["tag"][0] if one_run else None
    selects = [select(layout, files, table.label, tag) for layout, files in groups.items()]
    table = replace(
        table,
        sql="(" + "\nUNION ALL BY NAME ".join(selects) + ")",
        columns=dict.fromkeys(filter(None, names_of(first)), "text"),
        positional=not first.has_header,
    )
    if not first.is_trec:
        table.typed = partial(typed, samples, first.separator, reading.decimal, engine)
    else:
        table.typed = partial(typed, {}, None, None, engine)
    return table


def names_of(layout: Layout) -> list[str]:
    """The names of the columns, with a repeated one told apart by trailing underscores."""
    names: list[str] = []
    for name in layout.names:
        while name and name.lower() in map(str.lower, names):
            name += "_"
        names.append(name)
    return names


def read_csv(files: Sequence[Path], columns: Sequence[str], settings: str) -> str:
    types = ", ".join(f"{name}: 'VARCHAR'" for name in columns)
    return (
        f"read_csv({path_list(files)}, columns = {{{types}}}, header = false, "
        f"auto_detect = false, hive_partitioning = false, {settings})"
    )


def whole_lines(files: Sequence[Path], skipped: int = 0) -> str:
    settings = f"skip = {skipped}, delim = chr(1), quote = '', escape = '', strict_mode = false"
    return read_csv(files, ["line"], settings)


def select(layout: Layout, files: Sequence[Path], label: str, tag: str | None) -> str:
    width = len(layout.names)

    def fail(reason: str, row: str) -> str:
        return f"error({literal(f'{label}: {reason}: ')} || left({row}, 200))"

    if layout.separator == SPACES and width > 1:
        values = [f"cells[{at + 1}]" for at in range(width)]
        # Most lines have single spaces or tabs, and are spared the search for empty cells.
        source = (
            "(SELECT line, CASE WHEN list_contains(pieces, '') "
            "THEN list_filter(pieces, lambda piece: piece <> '') ELSE pieces END AS cells "
            "FROM (SELECT line, string_split(CASE WHEN contains(line, chr(9)) "
            "THEN replace(line, chr(9), ' ') ELSE line END, ' ') AS pieces "
            f"FROM {whole_lines(files, layout.skipped)}))"
        )
        short = f"len(cells) {'<' if layout.is_trec else '<>'} {width}"
        rules = [
            ("cells[1] IS NULL" + " OR cells[1] LIKE '#%'" * layout.is_trec, "false"),
            (short, fail(f"this line does not have {width} fields", "line")),
        ]
        if tag is not None:
            reason = f"it holds more than the run {tag}. Tell runs apart with -c run=tag, or merge them with -c run=. Line"  # noqa: E501
            rules.append((f"cells[6] <> {literal(tag)}", fail(reason, "line")))
    else:
        raw = [f"c{at}" for at in range(width)]
        values = [f"trim({name})" for name in raw]
        by_hand = sum(file.stat().st_size for file in files) < TYPED_BY_HAND
        settings = (
            f"skip = {layout.skipped}, delim = {literal(layout.separator.strip(' ') or ',')}, "
            "quote = '\"', escape = '\"', allow_quoted_nulls = false"
            + (", nullstr = chr(1)" if width > 1 else "")
            + (", null_padding = true, parallel = false" if by_hand else "")
        )
        source = read_csv(files, raw, settings)
        row = f"concat_ws({literal(layout.separator)}, {', '.join(raw)})"
        last = max(at for at, name in enumerate(layout.names) if name)
        rules = [
            (" AND ".join(f"coalesce({value}, '') = ''" for value in values), "false"),
            (
                f"{raw[last]} IS NULL",
                fail(f"this row has under {last + 1} cells, or an open quote", row),
            ),
        ]
        if width == 1:
            # With one column, an empty line before the end may be a value that is missing.
            source = (
                "(SELECT c0, count(c0) OVER (ORDER BY line_no DESC) > 0 AS inside "
                f"FROM (SELECT c0, row_number() OVER () AS line_no FROM {source}) ORDER BY line_no)"
            )
            reason = 'an empty line may be a missing value. Write "" for one, or remove the line'
            rules = [
                ("NOT inside", "false"),
                ("c0 IS NULL", f"error({literal(f'{label}: {reason}.')})"),
            ]
    if layout.has_header:
        # Files that were joined end to end repeat their header.
        repeated = (f"{v} = {literal(name)}" for v, name in zip(values, layout.names, strict=True))
        rules.append((" AND ".join(repeated), "false"))
    named = zip(values, names_of(layout), strict=True)
    columns = ", ".join(f"{value} AS {quoted(name)}" for value, name in named if name)
    checks = " ".join(f"WHEN {condition} THEN {outcome}" for condition, outcome in rules)
    return f"SELECT {columns} FROM {source} WHERE CASE {checks} ELSE true END"
