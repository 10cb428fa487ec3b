import pytest

import probe_sql

RANKS = {"ranks.csv": "rank,candidates\n1,10\n4,10\n"}


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("-m 'NDCG( gain = EXP ) @ 10'", "ndcg(gain=exp)@10"),
        ("-m hits@1 -m success@1 -m ndcg(gain=linear)", "hit_rate@1 ndcg"),
        ("-m mrr -m recall@2 -m r_precision -k 1,5", "mrr@1 mrr@5 recall@2 r_precision"),
        ("-m hit_rate@1,3", "hit_rate@1 hit_rate@3"),
        ("-m probe(beta=-0.0,alpha=.50)", "probe(alpha=0.5,beta=0)"),
        ("-m probe(scale=false,alpha=2.0)@3", "probe(alpha=2,beta=0,scale=false)@3"),
        ("", "hit_rate@1 hit_rate@3 hit_rate@5 hit_rate@10 mrr ndcg@10 probe(alpha=1,beta=0)"),
        ("-c candidates= -k 2", "hit_rate@2 mrr@2 ndcg@2"),
    ],
)
def test_canonical_names(cli, flags, names):
    rows = cli(f"run --ranks ranks.csv --format csv {flags}", RANKS).rows
    assert [row["metric"] for row in rows] == names.split()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-m ndgc@10", "Did you mean ndcg?"),
        ("-m probe(alpah=1)", "Did you mean alpha?"),
        ("-m mrr@0", "whole number"),
        ("-m mrr@2.5", "whole number"),
        ("-m bpref@10", "no cutoff"),
        ("-m mrr,ndcg", "one -m for each"),
        ("-m ndcg(gain=cubic)", "linear, exp"),
        ("-m probe --alpha 17", "-16 to 16"),
        ("-m probe --alpha nan", "-16 to 16"),
        ("-m probe --beta -1", "0 to 8"),
        ("-m probe(scale=false,alpha=0)", "cutoff"),
    ],
)
def test_a_wrong_metric(cli, flags, words):
    assert cli(f"run --ranks ranks.csv {flags}", RANKS).refuses(words)


def test_a_grid_past_the_limit():
    with pytest.raises(probe_sql.InputError, match="up to 10,000"):
        probe_sql.compile(ranks="t", metrics="probe", alpha=[1] * 101, beta=[1] * 100)
