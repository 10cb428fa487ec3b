"""Looks into users' own SQL, which always reaches the engine as they wrote it."""

from functools import lru_cache
from typing import TYPE_CHECKING

from probe_sql.errors import InputError, shortened

if TYPE_CHECKING:
    from sqlglot import exp


def split(text: str, dialect: str) -> list[str]:
    """The parts between the commas that are outside brackets and quotes."""
    if "," not in text:
        return [text.strip()]
    import sqlglot

    try:
        tokens = sqlglot.tokenize(text, read=dialect)
    except sqlglot.errors.SqlglotError:
        return [text.strip()]
    depth, start, parts = 0, 0, []
    for token in tokens:
        kind = token.token_type.name
        depth += kind.startswith("L_") - kind.startswith("R_")
        if kind == "COMMA" and depth == 0:
            parts.append(text[start : token.start].strip())
            start = token.end + 1
    return [*parts, text[start:].strip()]


@lru_cache(maxsize=256)
def parsed(text: str, dialect: str) -> "exp.Expr":
    import sqlglot

    try:
        (tree,) = sqlglot.parse(f"SELECT ({text.replace('[].', '.')}\n)", read=dialect)
    except (sqlglot.errors.SqlglotError, ValueError, RecursionError):
        tree = None
    if tree is None:
        raise InputError(f'"{shortened(text)}" is neither a column nor an SQL expression.')
    return tree


def column_names(text: str, dialect: str) -> set[str]:
    """The columns of its own table that an expression reads."""
    from sqlglot import exp

    tree = parsed(text, dialect)
    return {c.parts[0].name for c in tree.find_all(exp.Column) if c.parent_select is tree}


def operands(text: str, dialect: str) -> set[str]:
    """The columns that an expression does arithmetic on."""
    from sqlglot import exp

    arithmetic = exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Neg
    columns = parsed(text, dialect).find_all(exp.Column)
    return {column.name for column in columns if isinstance(column.parent, arithmetic)}


def used_as_text(text: str, dialect: str) -> set[str]:
    """The columns that an expression matches against text, or gives to a function of text."""
    from sqlglot import exp

    of_text = (
        exp.Like | exp.ILike | exp.DPipe | exp.Lower | exp.Upper | exp.Length | exp.Substring
        | exp.Left | exp.Right | exp.StartsWith | exp.Contains | exp.RegexpLike | exp.SplitPart
    )  # fmt: skip
    return {
        column.name
        for column in parsed(text, dialect).find_all(exp.Column)
        if isinstance(column.parent, of_text)
        or (
            isinstance(column.parent, exp.EQ | exp.NEQ | exp.In)
            and any(other.is_string for other in column.parent.iter_expressions())
        )
    }
