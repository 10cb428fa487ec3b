"""fakesnow, made to convert and flatten as Snowflake documents. Run by fakesnow's own Python."""

import gc
import sys

import uvicorn
from fakesnow import cursor, macros, rowtype
from fakesnow.server import app
from sqlglot import exp
from starlette.responses import JSONResponse

# A float keeps 10 digits as text, and a string in a VARIANT loses its quotes. After a T, an offset
# needs its colon and minutes. FLATTEN is always OUTER, as ours is.
MACROS = r"""
CREATE OR REPLACE MACRO {0}.to_text(x) AS CASE typeof(x)
  WHEN 'DOUBLE' THEN printf('%.10g', TRY_CAST(x::VARCHAR AS DOUBLE))
  WHEN 'JSON' THEN x::VARCHAR ->> '$'
  ELSE x::VARCHAR END;
CREATE OR REPLACE MACRO {0}.type_inside(x) AS CASE typeof(x)
  WHEN 'JSON' THEN json_type(x::VARCHAR)
  WHEN 'TIMESTAMP WITH TIME ZONE' THEN 'TIMESTAMP_TZ'
  ELSE typeof(x) END;
CREATE OR REPLACE MACRO {0}.detected_time(x) AS TRY_CAST(
  regexp_extract(x, '^[\d-]+T[\d:.]+(Z|[+-]\d\d:\d\d)?$') AS TIMESTAMPTZ);
CREATE OR REPLACE MACRO {0}._fs_flatten(x) AS TABLE
  SELECT 0, NULL, NULL, unnest(range(len(e))), unnest(CASE WHEN len(e) > 0 THEN e ELSE [NULL] END), NULL
  FROM (SELECT json_extract(to_json(x), '$[*]') AS e);
"""


def stricter(node):
    if isinstance(node, exp.Typeof) and isinstance(node.this, exp.ToVariant):
        return exp.Anonymous(this="type_inside", expressions=[node.this.this])
    if isinstance(node, exp.TryCast) and node.is_type("timestamptz"):
        return exp.Anonymous(this="detected_time", expressions=[node.this])
    if isinstance(node, exp.Cast) and node.is_type("varchar"):
        return exp.Anonymous(this="to_text", expressions=[node.this])
    if isinstance(node, exp.ToArray) and isinstance(node.this, exp.ParseJSON):
        return exp.cast(node.this, "array")  # one that is an array already is not wrapped
    return node


def response(content, **options):
    if "token" in (content.get("data") or ()):  # connector 5 wants these of a login
        content["data"] |= {"masterToken": "none", "sessionId": 1}
    return JSONResponse(content, **options)


def transform(self, tree, parameters):
    for node in reversed(list(tree.find_all(exp.Typeof, exp.Cast, exp.ToArray))):
        node.replace(stricter(node))
    return its_transform(self, tree, parameters)


its_transform, its_macros = cursor.FakeSnowflakeCursor._transform, macros.creation_sql
cursor.FakeSnowflakeCursor._transform = transform
macros.creation_sql = lambda catalog: its_macros(catalog) + MACROS.format(catalog)
# It would answer 500 for a column of these types, and the connector would ask again for ever.
rowtype.duckdb_to_sf_type |= {"JSON[]": "array", "VARCHAR[]": "array"}
sys.modules["fakesnow.server"].JSONResponse = response
gc.freeze()
gc.set_threshold(50_000)  # a statement's trees are many small objects
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
