"""PostgreSQL, through psycopg."""

from contextlib import closing, suppress
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.warehouse import TAG, Answer, Warehouse

TYPES = {16: "boolean", 20: "bigint", 21: "smallint", 23: "integer", 700: "real", 701: "double"}
TYPES |= {1700: "numeric"}
# The planner cannot estimate the steps' sizes: a nested loop over them would be quadratic, and
# compiling the expressions takes longer than running them.
SETTINGS = "enable_nestloop = off", "jit = off", "standard_conforming_strings = on"


class Postgres(Warehouse):
    sign_in = "Set PGHOST, PGUSER and PGDATABASE, or give --connection postgresql://USER@HOST/DB."

    def connect(self, address: Address) -> Any:
        import psycopg

        keywords = {"fallback_application_name": TAG} | address.keywords("dbname")
        return psycopg.connect("" if address.is_url else address.text, autocommit=True, **keywords)

    def type_name(self, column: Any) -> str:
        return TYPES.get(column[1], "text")

    def execute(self, sql: str) -> Answer:
        """Inside a transaction or savepoint that is rolled back, so the session is left as it was."""
        is_idle = self.connection.info.transaction_status == 0
        begin = "BEGIN" if is_idle and self.connection.autocommit else "SAVEPOINT probe_sql"
        end = "ROLLBACK" if is_idle else "ROLLBACK TO probe_sql; RELEASE probe_sql"
        settings = SETTINGS if self.dialect == "postgres" else ()
        with closing(self.connection.cursor()) as cursor:
            try:
                if self.dialect == "postgres":
                    cursor.execute("; SET LOCAL ".join([begin, *settings]))
                return super().execute(sql)
            finally:
                with suppress(Exception):
                    if is_idle and not self.connection.autocommit:
                        self.connection.rollback()
                    elif self.dialect == "postgres":
                        cursor.execute(end)

    def cancel(self) -> None:
        self.connection.cancel()
