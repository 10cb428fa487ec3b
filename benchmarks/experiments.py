"""Simulated experiments, each looked at 30 times: `python benchmarks/experiments.py [TRIALS]`.

Every look is a call of `compare` on the days so far, in which each trial is a slice.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

import probe_sql

DAYS = 30
RANKS = np.array([1, 2, 3, 5, 10, 50])
CHANCES = np.array([0.24, 0.18, 0.12, 0.12, 0.14, 0.2])  # an MRR of 0.412


@dataclass(frozen=True)
class Design:
    users: int  # of both arms, by the last day
    treated: float = 0.5
    rare: float = 0  # if set, the chance of a hit at the top, with none elsewhere
    returns: float = (
        0  # if set, all users are there from the first day, and come on this share of days
    )
    raised: float = 0  # the share of the treated requests whose hit is moved to the top


def log_of(design: Design, trials: int, seed: int) -> pa.Table:
    rng, users = np.random.default_rng(seed), trials * design.users
    user = np.arange(users)
    day = user % design.users * DAYS // design.users
    if design.returns:
        user, day = np.nonzero(rng.random((users, DAYS)) < design.returns)
    is_treated = (rng.random(users) < design.treated)[user]
    rank = rng.choice(RANKS, size=len(user), p=CHANCES)
    if design.returns:  # each user has a habit, so that their requests are alike
        habit = rng.choice(RANKS, size=users, p=CHANCES)[user]
        rank = np.where(rng.random(len(user)) < 0.2, habit, rank)
    if design.rare:
        rank = np.where(rng.random(len(user)) < design.rare, 1, 50)
    rank = np.where(is_treated & (rng.random(len(user)) < design.raised), 1, rank)
    trial, arm = user // design.users, is_treated.astype(int)
    columns = {"trial": trial, "day": day, "user_id": user, "arm": arm, "rank": rank}
    return pa.table(columns | {"request_id": np.arange(len(user))})


def significant(design: Design, trials: int, sequential: bool, seed: int = 16) -> np.ndarray:
    """For each look and trial, whether p is under 0.05."""
    log, found = log_of(design, trials, seed), np.zeros((DAYS, trials), bool)
    for day in range(DAYS):
        result = probe_sql.compare(
            ranks=log.filter(log["day"].to_numpy() <= day),
            columns={"run": "arm"},
            metrics="hit_rate@1" if design.rare else "mrr",
            by="trial",
            sequential=sequential,
        )
        for row in result.rows:
            found[day, row["trial"]] = row["p_value"] is not None and row["p_value"] < 0.05
    return found


DESIGNS = {
    "A/A, 60 users": Design(60),
    "A/A, 300 users": Design(300),
    "A/A, 1,500 users": Design(1500),
    "A/A, 300 users who return": Design(300, returns=0.3),
    "A/A, 1,500 users, 95:5, a hit rate of 3%": Design(1500, treated=0.05, rare=0.03),
    "MRR +0.073, 750 users": Design(750, raised=0.125),
    "MRR +0.073, 1,500 users": Design(1500, raised=0.125),
}

if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 1000
    print("design | plain, last look | plain, any look | sequential, any look | median day")
    for name, design in DESIGNS.items():
        plain, valid = (significant(design, trials, sequential) for sequential in (False, True))
        shares = plain[-1].mean(), plain.any(0).mean(), valid.any(0).mean()
        day = np.median(np.where(valid.any(0), valid.argmax(0) + 1, np.inf))
        print(name, *(f"{share:.1%}" for share in shares), day, sep=" | ", flush=True)
