"""The SELECT that reads text files of one layout. A row that cannot be read is an error."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.sources.files.layout import SPACES, Layout
from probe_sql.sources.files.paths import partition_names, partition_settings, path_list

# Files up to this size are read by one thread, which lets DuckDB take rows of spaces alone.
TYPED_BY_HAND = 8 << 20
SKIP = "false"

Rules = list[tuple[str, str]]  # a condition on a row, and what becomes of it


def read_csv(files: Sequence[Path], columns: Sequence[str], settings: str) -> str:
    types = ", ".join(f"{name}: 'VARCHAR'" for name in columns)
    return (
        f"read_csv({path_list(files)}, columns = {{{types}}}, header = false, auto_detect = false, "
        f"{settings}{partition_settings(files)})"
    )


def whole_lines(files: Sequence[Path], skipped: int = 0) -> str:
    settings = f"skip = {skipped}, delim = chr(1), quote = '', escape = '', strict_mode = false"
    settings += ", max_line_size = 2000000, buffer_size = 4000000"  # fresh memory is slow to touch
    return read_csv(files, ["line"], settings)


@dataclass
class TextFiles:
    layout: Layout
    files: Sequence[Path]
    label: str
    tag: str | None  # that every line of a TREC run must have
    may_be_miss: bool

    def select(self) -> str:
        names = self.layout.names
        is_spaced = self.layout.separator == SPACES and len(names) > 1
        source, values, rules = self.spaced() if is_spaced else self.delimited()
        if self.layout.has_header:
            # Files that were joined end to end repeat their header.
            same = (f"{v} = {literal(name)}" for v, name in zip(values, names, strict=True) if name)
            rules.append((" AND ".join(same), SKIP))
        columns = [f"{v} AS {quoted(name)}" for v, name in zip(values, names, strict=True) if name]
        columns += [quoted(name) for name in partition_names(self.files) if name not in names]
        checks = " ".join(f"WHEN {condition} THEN {outcome}" for condition, outcome in rules)
        return f"SELECT {', '.join(columns)} FROM {source} WHERE CASE {checks} ELSE true END"

    def fail(self, reason: str, row: str = "''") -> str:
        return f"error({literal(f'{self.label}: {reason}')} || left({row}, 200))"

    def spaced(self) -> tuple[str, list[str], Rules]:
        width, is_trec = len(self.layout.names), self.layout.is_trec
        by_tabs = "list_filter([trim(c) FOR c IN string_split(line, chr(9))], lambda c: c <> '')"
        # Where tabs alone give enough fields, a space is part of an id.
        pieces = (
            "CASE WHEN NOT contains(line, chr(9)) THEN string_split(line, ' ') "
            "WHEN NOT contains(line, ' ') THEN string_split(line, chr(9)) "
            f"WHEN len({by_tabs}) >= {width} THEN {by_tabs} "
            "ELSE string_split(replace(line, chr(9), ' '), ' ') END"
        )
        # Most lines have single separators, and are spared the search for empty cells.
        source = (
            "(SELECT *, CASE WHEN list_contains(pieces, '') "
            "THEN list_filter(pieces, lambda piece: piece <> '') ELSE pieces END AS cells "
            f"FROM (SELECT *, {pieces} AS pieces FROM {whole_lines(self.files, self.layout.skipped)}))"
        )
        rules = [
            ("cells[1] IS NULL" + " OR cells[1] LIKE '#%'" * is_trec, SKIP),
            (
                f"len(cells) {'<' if is_trec else '<>'} {width}",
                self.fail(f"this line does not have {width} fields: ", "line"),
            ),
        ]
        if self.tag is not None:
            tag = literal(self.tag)
            reason = (
                f"it holds more than the run {self.tag}. "
                "Tell runs apart with -c run=tag, or merge them with -c run=. Line: "
            )
            other = f"CASE WHEN cells[6] <> {tag} THEN split_part(cells[6], ' ', 1) <> {tag} END"
            rules.append((other, self.fail(reason, "line")))
        return source, [f"cells[{at + 1}]" for at in range(width)], rules

    def delimited(self) -> tuple[str, list[str], Rules]:
        names, separator = self.layout.names, self.layout.separator.strip(" ") or ","
        raw = [f"c{at}" for at in range(len(names))]
        values = [f"nullif(trim({name}), '')" for name in raw]
        by_hand = sum(file.stat().st_size for file in self.files) < TYPED_BY_HAND
        # An empty cell is read as '', which tells it from one that is not there.
        source = read_csv(
            self.files,
            raw,
            f"skip = {self.layout.skipped}, delim = {literal(separator)}, "
            "quote = '\"', escape = '\"', allow_quoted_nulls = false"
            + ", nullstr = chr(1)" * (len(names) > 1)
            + ", null_padding = true, parallel = false" * by_hand,
        )
        if len(names) == 1:
            source = (
                "(SELECT *, count(c0) OVER (ORDER BY line_no DESC) > 0 AS inside "
                f"FROM (SELECT *, row_number() OVER () AS line_no FROM {source}) ORDER BY line_no)"
            )
            reason = 'an empty line may be a missing value. Write "" for one, or remove the line.'
            return source, values, [("NOT inside", SKIP), ("c0 IS NULL", self.fail(reason))]
        last = max(at for at, name in enumerate(names) if name)
        is_empty = f"coalesce({', '.join(values)}) IS NULL"
        miss = "a row of empty cells may be a miss. Remove it, or give each row a query id."
        short = f"this row has under {last + 1} cells, or an open quote: "
        rules = [(f"{is_empty} AND c1 IS NOT NULL", self.fail(miss))] * self.may_be_miss
        rules += [
            (is_empty, SKIP),
            (
                f"c{last} IS NULL",
                self.fail(short, f"concat_ws({literal(separator)}, {', '.join(raw)})"),
            ),
        ]
        return source, values, rules
