"""Trino, through its client."""

import getpass
import os
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.warehouse import TAG, Warehouse


class Trino(Warehouse):
    sign_in = (
        "Give --connection trino://USER@HOST:PORT/CATALOG/SCHEMA, with TRINO_PASSWORD set, "
        "?access_token=JWT or ?external_authentication=true if it asks who you are."
    )
    input_faults = r"type=USER_ERROR, name=(?!PERMISSION_DENIED|USER_CANCELED|QUERY_HAS_TOO)"

    def advice(self, error: Exception) -> str:
        if "QUERY_HAS_TOO_MANY_STAGES" in str(error):
            return (
                "Ask for the metrics that read --items in a call of their own, or a few at a time. "
                "With --logged, give the --propensities that `bias` writes."
            )
        return super().advice(error)

    def connect(self, address: Address) -> Any:
        from trino import auth, dbapi

        keywords = {"host": "localhost", "user": getpass.getuser(), "source": TAG}
        keywords |= address.keywords("catalog", "schema")
        password = keywords.pop("password", os.environ.get("TRINO_PASSWORD"))
        method: Any = None
        if token := keywords.pop("access_token", None):
            method = auth.JWTAuthentication(token)
        elif keywords.pop("external_authentication", False):
            method = auth.OAuth2Authentication()
        elif password:
            method = auth.BasicAuthentication(keywords["user"], password)
        if method:
            keywords.setdefault("http_scheme", "https")
        connection = dbapi.connect(auth=method, **keywords)
        # Nothing is sent, and so nothing can fail, until the first statement.
        connection.cursor().execute("SELECT 1").fetchall()
        return connection
