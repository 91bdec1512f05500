"""Sentences on what an awkward table did to a comparison."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import compress

import numpy as np

from ordviz.core.arrays import Flags
from ordviz.core.groups.fit import GroupFit
from ordviz.core.groups.overlap import components
from ordviz.errors import listing
from ordviz.models.comparison.table import GroupTable
from ordviz.notes import Note

SATURATED = Note(
    "saturated",
    "With three categories and a spread for each group the fit is saturated: it matches the "
    "table exactly under every link, so it cannot test the link.",
)
TWO_CATEGORIES = Note(
    "two categories",
    "With two categories in use, spread cannot be told from mean. The groups are fitted with "
    "equal variances, and their SD is set to 1.",
)
WEIGHTED = Note(
    "weighted",
    "Weights are treated as survey weights: errors are sandwich errors, intervals allow for few "
    "people carrying most of the weight, and the log-likelihood is for weights with a mean of 1.",
)


def unused_note(categories: Sequence[Hashable], used: Flags, who: str = "Nobody") -> list[Note]:
    """A note on categories with no answers, if there are any."""
    unused = [category for category, chosen in zip(categories, used, strict=True) if not chosen]
    if not unused:
        return []
    text = (
        f"{who} chose {listing(unused)}. An unused category keeps its place with probability "
        "0, and the fit is that of the others."
    )
    return [Note("unused", text)]


def group_notes(table: GroupTable, fit: GroupFit, equal_variance: bool) -> list[Note]:
    """Everything that a reader of this fit should be told."""
    used = table.totals > 0
    chosen, fitted = used.sum(axis=0) > 0, used[fit.placed].sum(axis=0) > 0
    notes = unused_note(table.categories, chosen)
    if fit.placed.any():
        notes += unused_note(table.categories, fitted | ~chosen, "No group with latent figures")
    if fitted.sum() == 2:
        notes.append(TWO_CATEGORIES)
    if fitted.sum() == 3 and not equal_variance:
        notes.append(SATURATED)
    if not fit.placed.all():
        notes += _unplaced_notes(table, fit.placed, equal_variance)
    if table.clustering is not None and table.clustering.lone.any():
        text = (
            f"No latent errors for {listing(compress(table.groups, table.clustering.lone))}: all "
            "answers come from one cluster, which shows nothing of how clusters vary. In an "
            "observed interval such a group counts as one answer."
        )
        notes.append(Note("one cluster", text))
    if table.sample.weighted:
        notes.append(WEIGHTED)
    are_numbers = all(type(label) in (int, float) for label in table.categories)
    if are_numbers and tuple(table.scores) != table.categories:
        count = len(table.categories)
        text = f"The answers' numbers do not rise, so scores count them as 1 to {count}."
        notes.append(Note("scores", text))
    return notes


def _unplaced_notes(table: GroupTable, placed: Flags, equal_variance: bool) -> list[Note]:
    used = table.totals > 0
    used = used[:, used.any(axis=0)]
    by_reason = defaultdict(list)
    for position in np.flatnonzero(~placed):
        by_reason[_reason(used[position], equal_variance)].append(table.groups[position])
    notes = [
        f"No latent figures for {listing(groups)}: {reason}."
        for reason, groups in by_reason.items()
    ]
    advice = "Observed figures still hold for every group."
    if not equal_variance:
        most = max((members.sum() for members in components(used, equal_variance=True)), default=0)
        if most > max(placed.sum(), 1):
            advice += f" equal_variance=True can place {most:,} of the {len(placed):,}."
    return [Note("unplaced", text) for text in (*notes, advice)]


def _reason(used: Flags, equal_variance: bool) -> str:
    answers = np.flatnonzero(used).tolist()
    if len(answers) == 1 and used[0] != used[-1]:
        return "all answers are in one end category, so the mean has no finite estimate"
    if len(answers) == 1:
        return "all answers are in one category, which does not fix a mean and a spread"
    if not equal_variance and answers == [answers[0], answers[0] + 1]:
        return "all answers are in two adjacent categories, so the spread shrinks to 0"
    if not equal_variance and answers == [0, len(used) - 1]:
        return "all answers are in the two end categories, so the spread has no finite estimate"
    return "the answers overlap too little with other groups' to share one latent scale"
