"""Which roles each source has, and the column names that fill a role by themselves."""

from probe_sql.sources.tables import folded

GRADES = (
    "grade relevance rel label clicked click is_click "
    "> is_relevant relevant is_clicked judgment judgement"
)
# `>` separates tiers: a name of an earlier tier wins.
NAMES = {
    "query": "query_id qid request_id search_id list_id > query topic > user_id user",
    "item": "item_id doc_id docno document_id corpus_id product_id item_ids > item sku items",
    "rank": "rank position pos",
    "page": "page_number > page_no > page_num > page_nr > page_index > page_idx > result_page "
    "> results_page > search_page > page",
    "position": "position rank pos",
    "score": "score prediction",
    "grade": GRADES,
    "relevance.grade": f"{GRADES} > relevance_grade relevance_label relevance_score > rating score",
    "run": "run run_id model algorithm system",
    "relation": "relation rel",
    "popularity": "popularity count",
    "time": "time timestamp ts event_time > date",
    "text": "query_text search_text search_term search_query > search keywords question query text",
    "unit": "user_id user",
    "weight": "",
    "rows": "",
    "list": "",
}
# The last word of a column's name. Labels and events are such whenever they take a few values;
# an outcome is one when it is also 0 somewhere.
LABEL = (
    r"labels?|grades?|relevan(t|ce|cy)|q?rel|ratings?|stars|judge?ments?|verdict|annotation"
    r"|assessment|feedback|event|action|interaction|behaviou?r"
)
OUTCOME = (
    r"click(s|ed)?|purchased?|bought|booked|converted|conversion|liked|target|y|reward|gain"
    r"|outcome|correct|match|positive|selected|chosen"
)
RUN_SOURCES = ("rankings", "ranks", "scores")
TRIPLE = ["head", "relation", "tail"]
OF_A_RUN = ["run", "seed", "unit", "time", "weight"]
ROLES = {
    "rankings": [
        "query",
        "item",
        "rank",
        "score",
        "grade",
        "page",
        "candidates",
        "text",
        *OF_A_RUN,
    ],
    "relevance": ["query", "item", "grade", "weight"],
    "clicks": ["query", "item", "grade", "time", "run", "unit"],
    "requests": ["query", "text", "page", "run", "unit", "time", "weight"],
    "ranks": ["query", "item", "rank", *TRIPLE, "side", "candidates", *OF_A_RUN],
    "scores": [*TRIPLE, "side", "candidate", "score", *OF_A_RUN],
    "train": TRIPLE,
    "known": TRIPLE,
    "popularity": ["item", "popularity"],
    "propensities": ["position", "propensity"],
    "items": ["item", "age", "published", "parent", "category", "embedding"],
}
# In a stream of events, the condition that says which of its rows are this source's.
for option in ROLES.keys() & {"rankings", "relevance", "clicks", "requests"}:
    ROLES[option].append("rows")
# With --within, the kind of list: an event that names one goes to no other.
for option in ("rankings", "clicks", "requests"):
    ROLES[option].append("list")
REQUIRED = {
    "rankings": ["query", "item"],
    "relevance": ["query", "item"],
    "clicks": ["query", "item"],
    "requests": ["query"],
    "ranks": ["rank"],
    "train": TRIPLE,
    "known": TRIPLE,
    "popularity": ["item"],
    "propensities": ["position", "propensity"],
    "items": ["item"],
    "scores": [*TRIPLE, "candidate", "score"],
}
NUMERIC = {
    "position",
    "propensity",
    "rank",
    "score",
    "grade",
    "weight",
    "candidates",
    "popularity",
    "age",
}
JOINED = {"query", "item", *TRIPLE, "candidate", "parent", "unit"}
TIMES = {"time", "published"}


def tiers(option: str, role: str) -> list[set[str]]:
    names = NAMES.get(f"{option}.{role}", NAMES.get(role, role))
    return [set(map(folded, tier.split())) for tier in names.split(">")]


def known_names(option: str) -> set[str]:
    return {name for role in ROLES[option] for tier in tiers(option, role) for name in tier}
