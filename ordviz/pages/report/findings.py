"""What a comparison says of two groups, in sentences."""

import math
from collections.abc import Hashable, Sequence

from ordviz.drawing.text import number, percent
from ordviz.errors import DataError
from ordviz.models import estimates
from ordviz.models.comparison.model import Comparison
from ordviz.models.scenario import Scenario
from ordviz.views.wording import INCOME_SKEWNESS, skew_number, skewness_words

_MOST_DRAWN = 10  # the skewness past which curves are mere spikes
_LONGEST_KIND = 16


def _default_pair(comparison: Comparison, reference: Hashable) -> tuple[Hashable, Hashable]:
    """The largest groups, which is no choice by outcome. With no reference, the leader is first."""
    groups = comparison.groups
    sizes = groups.assign(placed=groups["mean"].notna())
    first, second = sizes.sort_values(["placed", "n"], ascending=False).index[:2].tolist()
    if reference is not None:
        return (second if first == reference else first), reference
    chance = comparison.win_probability(first, second).estimate
    if math.isnan(chance):
        chance = comparison.win_probability(first, second, "observed").estimate
    return (first, second) if chance >= 0.5 else (second, first)


def interval(lower: float, upper: float) -> str:
    return "–" if math.isnan(lower) else f"{percent(lower, 1)} to {percent(upper, 1)}"


class Findings:
    """The first of a `pair` against the second. `a` and `b` are their names in a sentence."""

    def __init__(
        self, comparison: Comparison, pair: Sequence[Hashable] | None, reference: Hashable
    ) -> None:
        groups = comparison.groups
        if len(groups) < 2:
            raise DataError("A report needs two or more groups, and this comparison has one.")
        pair = _default_pair(comparison, reference) if pair is None else pair
        if not isinstance(pair, list | tuple) or len(pair) != 2 or pair[0] == pair[1]:
            example = groups.index[:2].tolist()
            raise DataError(f"pair must be two different groups, such as {example!r}.")
        self.comparison, self.pair = comparison, (pair[0], pair[1])
        self.a, self.b = map(self.name, pair)
        self.latent = comparison.win_probability(*self.pair)
        self.observed = comparison.win_probability(pair[0], pair[1], "observed")
        self.reference = pair[1] if reference is None else reference
        versus = comparison.versus(pair[1])
        self.row = versus.iloc[versus.index.get_loc(pair[0])]
        self.figures = [groups.iloc[groups.index.get_loc(group)] for group in pair]
        self.unplaced = [
            self.name(g) for g, x in zip(pair, self.figures, strict=True) if math.isnan(x["mean"])
        ]
        self.level = estimates.percent(comparison.level)

    def name(self, group: Hashable) -> str:
        """A bare number or a small letter would run into the sentence around it."""
        if not str(group).lstrip("-").replace(".", "").isdigit():
            return str(group) if str(group)[:1].isupper() else f"“{group}”"
        kind = self.comparison.group_name
        return f"{kind if kind and len(kind) <= _LONGEST_KIND else 'Group'} {group}"

    def verdict(self) -> str:
        if self.row["verdict"] == "undecided":
            return f"The comparison of {self.a} with {self.b} is undecided."
        return f"{self.a} is {self.row['verdict']} than {self.b}."

    def verdict_reason(self) -> str:
        if self.unplaced:
            return f"{self._lacking()}, so the checks cannot be made."
        if self.row["verdict"] != "undecided":
            return "All three checks agree."
        side = self.row["win_check"]
        if side == "undecided":
            opening = "The interval of the latent win probability includes 50%."
            if self.observed.lower <= 0.5 <= self.observed.upper:
                return f"{opening} That is no proof that the groups are alike."
            way = "higher" if self.observed.estimate > 0.5 else "lower"
            return f"{opening} On the answers alone, though, {self.a} is clearly more often {way}."
        ends = [end for end in ("low", "high") if self.row[f"{end}_end_check"] != side]
        return (
            f"{self.a} is more often {'above' if side == 'higher' else 'below'} {self.b} than not, "
            f"but is not {side} at the {' or the '.join(ends)} end of the latent scale."
        )

    def checks(self) -> list[tuple[str, str, str]]:
        """Each check, its figures, and which way it points."""
        if self.unplaced:
            return []
        a, b = self.figures
        span = interval(self.latent.lower, self.latent.upper)
        found = [(f"The latent win probability’s {self.level} interval", f"{span}, against 50%")]
        for end, name in (("low", "2.5th"), ("high", "97.5th")):
            figures = f"{number(a[f'latent_{end}'])} against {number(b[f'latent_{end}'])}"
            found.append((f"The {end} end ({name} latent percentile)", figures))
        sides = self.row[["win_check", "low_end_check", "high_end_check"]]
        return [(*check, side) for check, side in zip(found, sides, strict=True)]

    def observed_sentence(self) -> str:
        chance = self.observed
        return (
            f"A random person from {self.a} gives a higher answer than one from {self.b} "
            f"{percent(chance.win)} of the time, the same answer {percent(chance.tie)}, and a "
            f"lower one {percent(chance.loss)}. With ties as half, the observed win probability "
            f"is {self._with_interval(chance)}."
        )

    def latent_sentence(self) -> str:
        if self.unplaced:
            return f"{self._lacking()}, so there is no latent win probability."
        sentence = (
            f"On the continuous scale that the model puts behind the answers, a random person "
            f"from {self.a} is above one from {self.b} with a latent win probability of "
            f"{self._with_interval(self.latent)}."
        )
        if (self.latent.estimate - 0.5) * (self.observed.estimate - 0.5) < -1e-12:
            sentence += " The two probabilities point opposite ways."
        return sentence

    def dominance_sentence(self) -> str:
        side = self.row["dominance"]
        if side == "equal":
            return "The groups gave each answer equally often, so their mean scores always tie."
        if side == "crossing":
            return (
                "Which group has more people above a cut depends on the cut, so either can be "
                "given the higher mean score by spacing the answers’ scores differently."
            )
        ahead, behind = (self.a, self.b) if side == "higher" else (self.b, self.a)
        return (
            f"In this sample {ahead} has at least as large a share as {behind} above every cut "
            "between answers, so no rising scores for the answers can put its mean score below."
        )

    def skew_sentence(self) -> str:
        """Whether a skew reverses the latent means, and how plausible that skew is."""
        if self.unplaced:
            return f"{self._lacking()}, so there are no latent means to reverse."
        a, b = self.figures
        is_tied = abs(a["mean"] - b["mean"]) <= 1e-6 * a["sd"]
        ahead, behind = (self.a, self.b) if a["mean"] > b["mean"] else (self.b, self.a)
        if self._is_one_spread():
            return (
                "No skew can reverse the latent means in this fit, but only because it gives "
                "every group the same spread. That is an assumption, not a finding."
            )
        if math.isclose(a["sd"], b["sd"], rel_tol=1e-6):
            outcome = "part the latent means" if is_tied else f"put {behind}’s latent mean ahead"
            return f"The two fitted spreads are equal, so no skew can {outcome}."
        if is_tied:
            return "The latent means tie, and the slightest skew puts either group ahead."
        if (skew := self.reversal) is None:
            return f"{ahead} has the higher latent mean at every skew that keeps the means finite."
        values = self._skewed(skew).skewness().tolist()
        is_open = self.row["win_check"] == "undecided"
        doubt = " But the lead itself may be chance, with no skew at all." * is_open
        first, second = map(skewness_words, values)
        each = f"{first} for {self.a} and {second} for {self.b}"
        judgement = (
            "so it takes a more lopsided scale than income",
            "so it takes a scale that is more lopsided than income for one group, but not both",
            "so a scale no more lopsided than income is enough",
        )[sum(abs(value) <= INCOME_SKEWNESS for value in values)]
        return (
            f"{ahead} has the higher latent mean. For {behind} to overtake it, the "
            f"{'low' if skew < 0 else 'high'} end of the scale must be stretched to a skewness "
            f"{f'{first} for both groups' if first == second else each}. US family incomes have a "
            f"skewness of about {INCOME_SKEWNESS:g}, {judgement}.{doubt}"
        )

    def telling_scenario(self) -> Scenario:
        """The pair at the skew where their means tie, if that can be drawn, or else unskewed."""
        tied = self._skewed(self.reversal or 0.0)
        return tied if tied.skewness().abs().max() <= _MOST_DRAWN else self._skewed(0.0)

    def skew_detail(self) -> str:
        if self.unplaced or self.reversal is None:
            return ""
        spreads = " and ".join(
            f"{number(x['sd'])} ({number(x['sd_lower'])} to {number(x['sd_upper'])}) for {group}"
            for group, x in zip((self.a, self.b), self.figures, strict=True)
        )
        return (
            f"The means tie at a skew of c = {skew_number(self.reversal)}, where each latent value "
            "y becomes (exp(cy) − 1)/c. That point is an estimate, and rests on the gap between "
            f"the two spreads. With their {self.level} intervals, the SDs are {spreads}."
        )

    @property
    def reversal(self) -> float | None:
        """The skew at which the means tie, unless the spreads differ by rounding alone."""
        a, b = self.figures
        if self.unplaced or math.isclose(a["sd"], b["sd"], rel_tol=1e-6):
            return None
        if abs(a["mean"] - b["mean"]) <= 1e-6 * a["sd"]:
            return 0.0
        return self.comparison.scenario(self.pair).reversal_skew(*self.pair)

    def _skewed(self, skew: float) -> Scenario:
        return self.comparison.scenario(self.pair).replace(skew=skew)

    def _is_one_spread(self) -> bool:
        return self.comparison.equal_variance or self.comparison.counts.any().sum() == 2

    def _lacking(self) -> str:
        names = " and ".join(self.unplaced)
        return f"The answers of {names} do not fix a place on the latent scale"

    def _with_interval(self, chance: estimates.WinProbability) -> str:
        span = interval(chance.lower, chance.upper)
        return percent(chance.estimate, 1) + (f" ({self.level} interval {span})" * (span != "–"))
