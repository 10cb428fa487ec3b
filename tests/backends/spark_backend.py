"""A local Spark session, which the product finds as the active one."""

import os
from contextlib import contextmanager

import pyarrow.parquet as pq
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from tests.backends.common import JAVA_FOR_TESTS, Backend

# Tiny tables: planning and compiling are all the cost.
PLANNING = {
    "spark.sql.shuffle.partitions": 1,
    "spark.sql.adaptive.enabled": False,
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": False,
    "spark.sql.autoBroadcastJoinThreshold": -1,
}
SETTINGS = PLANNING | {
    "spark.sql.ui.explainMode": "simple",
    "spark.broadcast.compress": False,
    "spark.shuffle.compress": False,
    "spark.shuffle.checksum.enabled": False,
    "spark.buffer.pageSize": "64k",
    "spark.ui.enabled": False,
    "spark.ui.showConsoleProgress": False,
    "spark.log.level": "OFF",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": JAVA_FOR_TESTS,
}


class Spark(Backend):
    def __init__(self, session, folder):
        super().__init__("spark", None)
        self.session, self.folder = session, folder

    def create(self, name, data):
        path = str(self.folder / f"{name}.parquet")
        pq.write_table(data, path)
        # With no schema, Spark would run a job to read it.
        schema = from_arrow_schema(data.schema, prefer_timestamp_ntz=True)
        self.session.catalog.createTable(name, path, "parquet", schema)

    def create_schema(self, name):
        self.session.sql(f"CREATE SCHEMA {name}")

    @contextmanager
    def planning_by_default(self):
        for name in PLANNING:
            self.session.conf.unset(name)
        try:
            yield
        finally:
            for name, value in PLANNING.items():
                self.session.conf.set(name, value)


@contextmanager
def start(folder):
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = SETTINGS | {"spark.sql.warehouse.dir": str(folder / "warehouse")}
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield Spark(session, folder)
