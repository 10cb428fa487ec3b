"""What the four hosted engines' manuals reserve, and the functions of theirs that we rely on."""

# Less those, such as SELECT, that no engine here would let pass.
RESERVED = {
    "snowflake": """
        account all alter any between by check column connect connection constraint create cross
        current current_date current_time current_timestamp current_user database delete drop exists
        following for full grant gscluster ilike increment inner insert intersect into issue lateral
        left like localtime localtimestamp minus natural of organization qualify regexp revoke right
        rlike row rows sample schema set some start table tablesample to trigger try_cast unique
        update using values view whenever window
    """,
    "redshift": """
        aes128 aes256 all allowoverwrite analyse analyze any array asc authorization az64 backup
        between binary blanksasnull both bytedict bzip2 check collate column constraint create
        credentials cross current_date current_time current_timestamp current_user current_user_id
        default deferrable deflate defrag delta delta32k desc disable do emptyasnull enable encode
        encrypt encryption end except explicit for foreign freeze full globaldict256 globaldict64k
        grant gzip identity ignore ilike initially inner intersect interval into isnull language
        leading left like limit localtime localtimestamp lun luns lzo lzop minus mostly16 mostly32
        mostly8 natural new notnull nulls off offline offset oid old only open outer overlaps
        parallel partition percent permissions pivot placing primary raw readratio recover
        references rejectlog resort respect restore right session_user similar snapshot some sysdate
        system table tag tdes text255 text32k timestamp to top trailing truncatecolumns unique
        unnest unpivot user using verbose wallet without
    """,
    "bigquery": """
        all any array asc assert_rows_modified at between by collate contains create cross cube
        current default define desc end enum escape except exclude exists extract fetch following
        for full grouping groups hash if ignore inner intersect interval into lateral left like limit
        lookup merge natural new no nulls of outer over partition preceding proto qualify range
        recursive respect right rollup rows set some struct tablesample to treat unbounded unnest
        using window within
    """,
    "databricks": "anti cross except full inner intersect lateral left minus natural right semi using",
}

# A function that is not here fails the tests. Look it up in the vendor's manual, and then add it:
# Redshift runs SUBSTR, LOG and NOW only on its leader node, and lacks many of PostgreSQL's.
OF_ALL = """
    ABS ACOS ASIN ATAN2 AVG CAST COALESCE COUNT DENSE_RANK EXP FLOOR LAG LEAD LEAST LENGTH LN LOWER
    LPAD MAX MD5 MIN NULLIF POWER RANK REPLACE ROUND ROW_NUMBER SIN SQRT STDDEV_SAMP SUBSTRING SUM TRIM
"""
FUNCTIONS = {
    "snowflake": """
        ARRAY_CONSTRUCT BITAND BITOR_AGG BITSHIFTLEFT BITSHIFTRIGHT CONVERT_TIMEZONE DATEADD DATE_PART
        FLATTEN GET_PATH LOG OBJECT_CONSTRUCT PARSE_JSON REGEXP_REPLACE STRIP_NULL_VALUE TO_ARRAY TO_CHAR
        TO_TIMESTAMP_NTZ TO_VARCHAR TO_VARIANT TRY_CAST TRY_PARSE_JSON TRY_TO_DOUBLE TYPEOF
    """,
    "redshift": """
        BIT_OR CAN_JSON_PARSE CHR CONVERT_TIMEZONE EXTRACT GET_ARRAY_LENGTH JSON_EXTRACT_PATH_TEXT
        JSON_PARSE JSON_SERIALIZE TIMEZONE TO_CHAR VARCHAR
    """,
    "bigquery": """
        ARRAY_AGG ARRAY_LENGTH BIT_COUNT BIT_OR DATETIME DATE_FROM_UNIX_DATE ERROR JSON_QUERY_ARRAY
        JSON_VALUE LOG OFFSET PARSE_JSON SAFE_CAST STRUCT TIMESTAMP TIMESTAMP_SECONDS TO_HEX
        TO_JSON_STRING UNIX_MICROS UNIX_SECONDS UNNEST
    """,
    "databricks": """
        AGGREGATE ARRAY BIT_COUNT BIT_OR CARDINALITY DATE_FROM_UNIX_DATE FILTER FROM_JSON FROM_UTC_TIMESTAMP
        GET GET_JSON_OBJECT LOG PARSE_JSON POSEXPLODE RAISE_ERROR SHIFTLEFT SHIFTRIGHT STRUCT
        TIMESTAMP_SECONDS TRY_CAST TYPEOF UNIX_MICROS UNIX_SECONDS ZIP_WITH
    """,
}

LONGEST_FRAME = {"snowflake": 1000}
