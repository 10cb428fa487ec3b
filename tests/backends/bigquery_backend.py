"""Google's client against a stand-in for the REST API, whose SQL is run by ZetaSQL.

This proves the types and the numbers, and the client's paging. It is not the service.
"""

import json
import math
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from zetasql.api import CatalogBuilder, TableBuilder, create_table_content
from zetasql.core.local_service import ZetaSqlLocalService
from zetasql.types import (
    AnalyzerOptions,
    LanguageOptions,
    ProductMode,
    TypeKind,
    ZetaSQLBuiltinFunctionOptions,
)

from tests.backends.common import Backend, rows_of

PAGE = 100
KINDS = {
    "int64": (TypeKind.TYPE_INT64, "INTEGER", "int64_value"),
    "double": (TypeKind.TYPE_DOUBLE, "FLOAT", "double_value"),
    "bool": (TypeKind.TYPE_BOOL, "BOOLEAN", "bool_value"),
    "string": (TypeKind.TYPE_STRING, "STRING", "string_value"),
}
BY_KIND = {kind: rest for kind, *rest in KINDS.values()}


class BigQuery(Backend):
    def __init__(self, port):
        super().__init__("bigquery", f"bigquery://project/dataset?endpoint=http://127.0.0.1:{port}")
        self.tables, self.jobs, self.cancelled = {}, {}, []
        self.never_finishes = False

    def create(self, name, data):
        self.tables[name] = data

    def create_schema(self, name):
        pass

    def evaluate(self, sql):
        language = LanguageOptions.maximum_features()
        language.product_mode = ProductMode.PRODUCT_EXTERNAL
        catalog = CatalogBuilder("dataset")
        catalog.with_builtin_functions(ZetaSQLBuiltinFunctionOptions(language_options=language))
        contents = {}
        for name, data in self.tables.items():
            if re.search(rf"FROM {name}\b", sql):
                flat = name.replace(".", "_")
                sql, table = sql.replace(f"FROM {name}", f"FROM {flat}"), TableBuilder(flat)
                for field in data.schema:
                    table.add_column(field.name, KINDS[str(field.type)][0])
                catalog.add_table(table.build())
                contents[flat] = create_table_content(rows_of(data))
        response = ZetaSqlLocalService.get_instance().evaluate_query(
            sql=sql,
            options=AnalyzerOptions(language_options=language),
            simple_catalog=catalog.build(),
            table_content=contents,
        )
        fields = [described(column.name, column.type) for column in response.prepared.columns]
        values = [
            BY_KIND.get(column.type.type_kind, [None] * 2)[1]
            for column in response.prepared.columns
        ]
        rows = [
            {
                "f": [
                    {"v": name and spelt(getattr(v, name))}
                    for v, name in zip(row.cell, values, strict=True)
                ]
            }
            for row in getattr(response.content and response.content.table_data, "row", [])
        ]
        return {"fields": fields}, rows

    def respond(self, path, query, body):
        """jobs.insert, jobs.cancel, jobs.get and jobs.getQueryResults."""
        if path.endswith("/jobs"):
            try:
                schema, rows = self.evaluate(body["configuration"]["query"]["query"])
            except Exception as error:
                code = 404 if "Table not found" in str(error) else 400
                return code, {"error": {"code": code, "message": str(error)}}
            statistics = {"query": {"schema": schema, "totalBytesProcessed": "1048576"}}
            waits = self.never_finishes and not body["configuration"].get("dryRun")
            job = body | {
                "statistics": statistics,
                "status": {"state": "RUNNING" if waits else "DONE"},
            }
            self.jobs[body["jobReference"]["jobId"]] = job, schema, rows
            return 200, job
        job, schema, rows = self.jobs[path.removesuffix("/cancel").rpartition("/")[2]]
        if path.endswith("/cancel"):
            self.cancelled.append(job)
            job["status"] = {"state": "DONE", "errorResult": {"reason": "stopped"}}
            return 200, {"job": job}
        if "/jobs/" in path:
            return 200, job
        start = int(query.get("pageToken", 0))
        end = start + min(int(query.get("maxResults", PAGE)), PAGE)
        page = {
            "jobReference": job["jobReference"],
            "jobComplete": job["status"]["state"] == "DONE",
        }
        page |= {"schema": schema, "totalRows": str(len(rows)), "rows": rows[start:end]}
        return 200, page | ({"pageToken": str(end)} if end < len(rows) else {})


def described(name, of):
    if of.type_kind == TypeKind.TYPE_ARRAY:
        return described(name, of.array_type.element_type) | {"mode": "REPEATED"}
    return {"name": name, "type": BY_KIND.get(of.type_kind, [TypeKind(of.type_kind).name[5:]])[0]}


def spelt(value):
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, str) else json.dumps(value)


@contextmanager
def start(_folder):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
            body = json.loads(self.rfile.read(length) or "{}")
            status, answer = backend.respond(url.path, dict(parse_qsl(url.query)), body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        backend = BigQuery(server.server_port)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield backend
        server.shutdown()
