"""ClickHouse, through clickhouse-connect."""

import os
import re
import uuid
from collections.abc import Sequence
from functools import partial
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.warehouse import TAG, Answer, Warehouse


class ClickHouse(Warehouse):
    sign_in = (
        "Give --connection clickhouse://USER@HOST:8123/DB (clickhouses:// for TLS), "
        "with CLICKHOUSE_PASSWORD set."
    )
    input_faults = (
        r"\((UNKNOWN_(TABLE|DATABASE|IDENTIFIER|FUNCTION)|SYNTAX_ERROR|ILLEGAL_TYPE\w+)\)"
    )

    def connect(self, address: Address) -> Any:
        import clickhouse_connect

        if address.text.startswith("chdb:"):
            return clickhouse_connect.get_client(dsn=address.text)
        keywords: dict[str, Any] = {
            "password": os.environ.get("CLICKHOUSE_PASSWORD", ""),
            "secure": address.text.startswith("clickhouses:"),
            "client_name": TAG,
            "send_receive_timeout": 24 * 3600,
            # A session takes one statement at a time, and cancelling needs a second.
            "autogenerate_session_id": False,
        }
        keywords |= address.keywords("database", user="username")
        return clickhouse_connect.get_client(**keywords)

    @property
    def client(self) -> Any:
        return getattr(self.connection, "client", self.connection)  # of a DB-API connection

    def columns_of(self, sql: str) -> list[tuple[str, str]]:
        described = self.client.query(f"DESCRIBE ({sql})").result_rows
        return [
            (name, re.sub(r"(Nullable|LowCardinality)\(|\)+$", "", of))
            for name, of, *_ in described
        ]

    def execute(self, sql: str) -> Answer:
        self.query_id = f"{TAG}-{uuid.uuid4()}"
        result = self.client.query(sql, settings={"query_id": self.query_id})
        return [(name, "") for name in result.column_names], list(map(tuple, result.result_rows))

    def change(self, statements: Sequence[str]) -> None:
        for statement in statements:
            self.guarded(partial(self.client.command, statement))

    def cancel(self) -> None:
        self.client.command(f"KILL QUERY WHERE query_id = '{self.query_id}'")
