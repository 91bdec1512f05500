"""A battery of 100 items × 100,000 people, beside pandas counting each item by group"""

from functools import partial

import numpy as np
import pandas as pd

import ordviz as ov
from tests.benchmarks.reading import SCALE
from tests.benchmarks.table import at_most, seconds

PEOPLE, ITEMS, TARGET = 100_000, [f"q{n}" for n in range(100)], 1.5
KINDS = {
    "whole numbers": lambda codes: codes + 1,
    "numbers with blanks": lambda codes: np.where(codes == 0, np.nan, codes),
    "words": lambda codes: np.array(SCALE, dtype=object)[codes],
    "Categoricals": lambda codes: pd.Categorical.from_codes(codes, SCALE, ordered=True),
}


def ours(frame):
    return ov.battery(frame, ITEMS, "team").versus("a", "b")


def theirs(frame):
    teams = frame.groupby("team")
    return [teams[item].value_counts() for item in ITEMS]


def lines():
    rng = np.random.default_rng(0)
    for kind, column in KINDS.items():
        frame = pd.DataFrame({item: column(rng.integers(0, 5, PEOPLE)) for item in ITEMS})
        frame = frame.assign(team=rng.choice(list("abcde"), PEOPLE))
        mine, peer = (seconds(partial(work, frame)) for work in (ours, theirs))
        yield at_most(f"`battery` and `versus`, {kind}", mine, "`value_counts`", peer, TARGET)
