"""BigQuery, through Google's client."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.base import Relation
from probe_sql.engines.warehouse import TAG, Answer, Warehouse
from probe_sql.errors import InputError

NEEDS_FILTER = re.compile(r"without a filter over column\(s\) (?:'\w+', )*'(\w+)'")


class BigQuery(Warehouse):
    sign_in = (
        "Run `gcloud auth application-default login` or set GOOGLE_APPLICATION_CREDENTIALS, "
        "and give --connection bigquery://PROJECT/DATASET if there is no default project."
    )
    input_faults = r"NotFound 404|BadRequest 400(?!.*(exceeded|Resources))"
    bills_whole_columns = True

    def connect(self, address: Address) -> Any:
        from google.auth.credentials import AnonymousCredentials
        from google.cloud import bigquery

        keywords = dict(address.settings)
        if endpoint := keywords.pop("endpoint", None):
            keywords["client_options"] = {"api_endpoint": endpoint}
            # An emulator needs no token, and none may travel unencrypted.
            if not endpoint.startswith("https://"):
                keywords["credentials"] = AnonymousCredentials()
        client = bigquery.Client(project=address.host, **keywords)
        if address.path:
            dataset = f"{client.project}.{address.path[0]}"
            client.default_query_job_config = bigquery.QueryJobConfig(default_dataset=dataset)
        return client

    def start(self, sql: str, **settings: Any) -> Any:
        from google.cloud import bigquery

        client = getattr(self.connection, "_client", self.connection)  # of a DB-API connection
        labels = getattr(client.default_query_job_config, "labels", {}) | {"tool": TAG}
        self.cursor = client.query(sql, bigquery.QueryJobConfig(labels=labels, **settings))
        return self.cursor

    def describe(self, table: Relation, selected: str = "*") -> dict[str, str]:
        """A table may refuse even a dry run that has no filter on its partitions."""
        try:
            return super().describe(table, selected)
        except InputError as error:
            if needed := NEEDS_FILTER.search(str(error)):
                # A view may have another name for that column, which only --where knows.
                for where in filter(None, (f"`{needed[1]}` IS NULL", table.where)):
                    with suppress(InputError):
                        filtered = replace(table, sql=f"{table.sql} WHERE {where}\n")
                        return super().describe(filtered, selected)
            raise

    def text_of(self, error: Exception) -> str:
        """Without the request's URL, which would crowd out the reason."""
        reasons = [each.get("message") for each in getattr(error, "errors", ())]
        return " ".join(filter(None, reasons)) or str(error)

    def columns_of(self, sql: str) -> list[tuple[str, str]]:
        return typed(self.start(sql, dry_run=True).schema)

    def execute(self, sql: str) -> Answer:
        rows = self.start(sql).result()
        return typed(rows.schema), [row.values() for row in rows]

    def bytes_billed(self, sql: str) -> int:
        job = self.guarded(lambda: self.start(sql, dry_run=True, use_query_cache=False))
        return int(job.total_bytes_processed)


def typed(schema: Any) -> list[tuple[str, str]]:
    def type_name(field: Any) -> str:
        name = {"TIMESTAMP": "timestamptz", "DATETIME": "timestamp"}.get(field.field_type)
        if field.fields:
            name = f"struct<{', '.join(map(' '.join, typed(field.fields)))}>"
        return ("array<{}>" if field.mode == "REPEATED" else "{}").format(name or field.field_type)

    return [(field.name, type_name(field)) for field in schema or ()]
