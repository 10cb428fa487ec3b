"""Spark, through a session of its own or the caller's."""

import os
import re
import uuid
from pathlib import Path
from typing import Any

from probe_sql.engines.address import Address
from probe_sql.engines.warehouse import TAG, Answer, Warehouse
from probe_sql.errors import InputError

OWN_TYPES = {"timestamp": "timestamptz"}
INPUT_FAULTS = r"SQLSTATE: (42(?!501)|22)|\[(TABLE_OR_VIEW|PATH)_NOT_FOUND\]|\[UNRESOLVED_COLUMN"
# The analyser takes a few rounds for each step, and estimating propensities takes a step for each position.
ROUNDS, MOST_ROUNDS = "spark.sql.analyzer.maxIterations", 2000
NOT_ITS_OWN = re.compile(
    r"(?i)\.(csv|tsv|txt|jsonl?|ndjson|run|trec|qrels|gz|zst|bz2|xz|feather|arrow|orc)$"
    r"|\.(zip|xls[xm])(/|$)|^https?:|^-$"
)


class Spark(Warehouse):
    sign_in = (
        "Spark needs Java 17 or later. For a cluster, give --connection sc://HOST (Spark Connect) "
        "or a master such as spark://HOST:7077."
    )
    input_faults = INPUT_FAULTS
    own_types = OWN_TYPES

    def connect(self, address: Address) -> Any:
        from pyspark.sql import SparkSession

        self.was_running = SparkSession.getActiveSession() is not None
        builder = SparkSession.Builder()
        if address.text.startswith("sc://"):
            return builder.remote(address.text).getOrCreate()
        if not self.was_running:
            builder = builder.appName(TAG).config("spark.log.level", "ERROR")
            builder = builder.config("spark.ui.showConsoleProgress", "false")
        return (builder.master(address.text) if address.text else builder).getOrCreate()

    def disconnect(self, connection: Any) -> None:
        if not self.was_running:
            connection.stop()

    def takes(self, source: Any) -> bool:
        if not isinstance(source, str | os.PathLike):
            return hasattr(source, "createTempView")
        return not NOT_ITS_OWN.search(os.fspath(source))

    def path_source(self, path: str) -> str:
        if "${" in (place := path if "://" in path else str(Path(path).absolute())):
            raise InputError(f"Spark would replace the ${{...}} in the path {place}. Rename it.")
        return f"parquet.`{place.replace('`', '``')}`"

    def register(self, frame: Any, option: str) -> str:
        if self.compiling:
            return super().register(frame, option)
        name = f"frame_{uuid.uuid4().hex}"
        frame.createTempView(name)
        self.cleanup.callback(frame.sparkSession.catalog.dropTempView, name)
        return name

    def columns_of(self, sql: str) -> list[tuple[str, str]]:
        return list(self.connection.sql(sql).dtypes)

    def tagging(self) -> tuple[Any, Any, Any]:
        """How to add, remove and cancel a tag. A classic session knows only one thread's tags."""
        session = self.connection
        if ".connect." in type(session).__module__:
            return session.addTag, session.removeTag, session.interruptTag
        context = session.sparkContext
        return context.addJobTag, context.removeJobTag, context.cancelJobsWithTag

    def execute(self, sql: str) -> Answer:
        self.tag = f"{TAG}-{uuid.uuid4()}"
        add, remove, _ = self.tagging()
        rounds = self.connection.conf.get(ROUNDS)
        add(self.tag)
        try:
            self.connection.conf.set(ROUNDS, max(int(rounds), MOST_ROUNDS))
            frame = self.connection.sql(sql)
            return frame.dtypes, list(map(tuple, frame.collect()))
        finally:
            self.connection.conf.set(ROUNDS, rounds)
            remove(self.tag)

    def cancel(self) -> None:
        self.tagging()[2](self.tag)
