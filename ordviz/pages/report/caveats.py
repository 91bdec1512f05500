"""The caveats that apply to one comparison, and no others."""

from collections.abc import Iterator, Mapping
from typing import Any

from ordviz.data.answers.coding import NO_ANSWER
from ordviz.data.labels import headcount
from ordviz.data.sampling import NO_WEIGHT
from ordviz.data.tallies import NO_GROUP
from ordviz.drawing.text import number, percent
from ordviz.errors import listing
from ordviz.models.comparison.model import Comparison
from ordviz.models.estimates import percent as level_percent

SMALL_GROUP = 30
_IDENTIFIABLE = 5
_REASONS = {NO_ANSWER: "gave no answer", NO_GROUP: "had no group", NO_WEIGHT: "had no weight"}

Caveat = tuple[str, str]  # a few words, then the sentences


def left_out_phrases(left_out: Mapping[Any, int], most: int = 8) -> list[str]:
    """Why people were left out, such as ``"108 answered 'Unfamiliar'"``."""
    answers = sorted((x for x in left_out if x not in _REASONS), key=lambda x: -left_out[x])
    phrases = [f"{left_out[x]:,} answered {listing([x])}" for x in answers[:most]]
    if others := sum(left_out[x] for x in answers[most:]):
        phrases.append(f"{others:,} gave other excluded answers")
    return phrases + [f"{left_out[x]:,} {words}" for x, words in _REASONS.items() if x in left_out]


def caveats(comparison: Comparison) -> list[Caveat]:
    """From the data, to the fit, to what no fit can tell."""
    return [*_of_people(comparison), *_of_fit(comparison), *_of_reading(comparison)]


def _of_people(comparison: Comparison) -> Iterator[Caveat]:
    sizes = comparison.groups["n"]
    if lost := sum(comparison.left_out.values()):
        total = lost + sizes.sum()
        yield (
            "People left out",
            f"Of {headcount(total)}, {lost:,} ({percent(lost / total)}) "
            f"{'is' if lost == 1 else 'are'} not in the comparison: "
            f"{'; '.join(left_out_phrases(comparison.left_out))}. The results describe the rest.",
        )
    if comparison.weighted:
        yield (
            "Weights",
            "Shares and estimates use the survey weights, and the intervals allow for them. They "
            "do not allow for clusters or strata in the sample, so they may be too narrow.",
        )
    if len(small := sizes[sizes < SMALL_GROUP].sort_values(kind="stable")):
        text = (
            f"{_some_groups(len(small), len(sizes))} fewer than {SMALL_GROUP} people: "
            f"{listing(small.index, 6)}. Intervals and spreads are rough at that size."
        )
        if small.min() < _IDENTIFIABLE:
            text += (
                f" The smallest has {headcount(small.min())}, whose answers its counts may give "
                "away: check before you share this page."
            )
        yield "Small groups", text


def _of_fit(comparison: Comparison) -> Iterator[Caveat]:
    means, used = comparison.groups["mean"], comparison.counts.any()
    if len(unplaced := means.index[means.isna()]):
        yield (
            "Groups that could not be fitted",
            f"{_some_groups(len(unplaced), len(means))} no latent figures, and so no verdict but "
            f"“undecided”: {listing(unplaced, 6)}. The notes below give the reason. Observed "
            "figures hold for every group.",
        )
    if not used.all():
        yield (
            "Unused answers",
            f"Nobody chose {listing(used.index[~used])}. The fit is that of the other answers.",
        )
    if means.notna().sum() < 2:
        return
    variances, fit = (row for _, row in comparison.checks().iterrows())
    if used.sum() == 2:
        yield (
            "Two answers only",
            "Spread cannot be told from mean, so all groups were given the same spread.",
        )
    elif comparison.equal_variance:
        text = "All groups were given the same spread."
        if variances["df"]:
            view = "disagree" if variances["p"] < 0.05 else "do not contradict that"
            text += f" The data {view} ({_test(variances)})."
        yield "Equal spreads", text
    if not fit["df"]:
        yield (
            "The model is untested",
            "The fit is saturated: it has as many free numbers as the table, and would match any "
            "counts. The latent figures rest on a shape of curve that these data cannot check.",
        )
    elif fit["p"] < 0.05:
        miss = (
            (comparison.probabilities() - comparison.shares())[means.notna()].abs().max(axis=None)
        )
        yield (
            "Poor fit",
            f"The model misses the counts by more than chance would ({_test(fit)}). Its largest "
            f"miss in a group’s share of an answer is {number(100 * miss, 1)} percentage points. "
            f"Trust the observed figures over the latent ones. {fit['note']}".strip(),
        )


def _of_reading(comparison: Comparison) -> Iterator[Caveat]:
    if (others := len(comparison.groups) - 1) > 1:
        yield (
            "Many comparisons",
            f"Each {level_percent(comparison.level)} interval stands alone, with no allowance for "
            f"there being {others:,} comparisons. The more there are, the likelier that one "
            "excludes 50% by chance, above all for a pair that was picked because it stands out.",
        )
    yield (
        "Use of the scale",
        "All of this is about reported answers. If one group reads the same words more generously "
        "than another, that looks exactly like a real difference.",
    )
    yield (
        "Who was asked",
        "The intervals take people to be sampled independently, and cover chance alone. They say "
        "nothing of who chose to reply, or of what causes a difference.",
    )


def _some_groups(count: int, total: int) -> str:
    if count == total:
        return "Both groups have" if total == 2 else f"All {total:,} groups have"
    return f"{count:,} of the {total:,} groups {'has' if count == 1 else 'have'}"


def _test(row: Mapping[str, Any]) -> str:
    p = "p < 0.001" if row["p"] < 0.001 else f"p = {row['p']:.3f}"
    return f"χ² = {number(row['statistic'], 1)} on {row['df']:,} df, {p}"
