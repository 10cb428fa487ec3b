"""A Databricks SQL warehouse, through its connector."""

import os
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.spark import INPUT_FAULTS, OWN_TYPES, ROUNDS
from probe_sql.engines.warehouse import TAG, Warehouse

VARIABLES = {
    "DATABRICKS_HOST": "server_hostname",
    "DATABRICKS_SERVER_HOSTNAME": "server_hostname",
    "DATABRICKS_HTTP_PATH": "http_path",
    "DATABRICKS_TOKEN": "access_token",
}


class Databricks(Warehouse):
    sign_in = (
        "Set DATABRICKS_SERVER_HOSTNAME, DATABRICKS_HTTP_PATH and DATABRICKS_TOKEN, or give "
        "--connection databricks://token:TOKEN@HOST?http_path=PATH."
    )
    input_faults = INPUT_FAULTS
    own_types = OWN_TYPES

    def advice(self, error: Exception) -> str:
        if ROUNDS in str(error):
            return "If that cannot be set, lower --positions; with --logged, give --propensities."
        return super().advice(error)

    def connect(self, address: Address) -> Any:
        from databricks import sql

        keywords: dict[str, Any] = {"user_agent_entry": TAG, "enable_telemetry": False}
        keywords |= {key: os.environ[name] for name, key in VARIABLES.items() if name in os.environ}
        keywords |= address.keywords(
            "catalog", "schema", host="server_hostname", port="_port", password="access_token"
        )
        keywords.pop("user", None)
        if not {"server_hostname", "http_path"} <= keywords.keys():
            raise ValueError("the host or the HTTP path is not given")
        return sql.connect(**keywords)

    def columns_of(self, sql: str) -> list[tuple[str, str]]:
        """The connector calls TIMESTAMP_NTZ `timestamp`, and does not say what an array holds."""
        _, rows = self.execute(sql.replace("SELECT", "DESCRIBE QUERY SELECT", 1))
        return [(name, type_name) for name, type_name, _comment in rows]
