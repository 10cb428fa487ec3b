"""The order of the fields of a graph's file."""

from probe_sql.compiler.guesses.looking import look, plain_column, whole
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError
from probe_sql.sources.binding import Binding
from probe_sql.sources.roles import TRIPLE

FIRST_ROWS = 5000
MOST_TRIPLES = 1_000_000
MIN_ENTITIES = 3


def confirm_triple_order(triples: Binding, session: Session) -> None:
    """Some libraries write the relation last, or first. With ids for names, only counts show it."""
    table = triples.table
    if not table.is_guessed_layout or triples.guessed != set(TRIPLE):
        return
    columns = [plain_column(table, triples.roles[role][0], session) for role in TRIPLE]
    for rows in (FIRST_ROWS, MOST_TRIPLES):
        found = look(session, "first_values", whole(table, session), columns, rows)
        first, middle, last = ({row[at] for row in found} for at in range(3))
        few, entities = (first, last) if len(first) < len(last) else (last, first)
        if not found or len(few) * 2 > len(middle) or len(middle) < MIN_ENTITIES:
            return
    if len(middle & entities) * 2 > min(len(middle), len(entities)) and len(entities) * 2 > len(
        middle
    ):
        order = "relation,head,tail" if few is first else "head,tail,relation"
        raise InputError(
            f"{table.label}: the middle field would be the relation, but it has {len(middle):,} "
            f"values, as entities do, and another has {len(few):,}. Give the order with "
            f"--fields {triples.option}={order}, or confirm --fields {triples.option}={','.join(TRIPLE)}"
        )
