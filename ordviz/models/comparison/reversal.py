"""Whether a skew of the latent scale could reverse two groups' fitted means."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ordviz.core.effects.skew import INCOME_SKEWNESS, implied_skewness, reversal_skew
from ordviz.core.groups.fit import GroupFit
from ordviz.core.groups.pairs import LEVEL_WITHIN, gaps
from ordviz.core.intervals import critical_value
from ordviz.models.comparison.table import GroupTable
from ordviz.models.display import Displayable, format_number


@dataclass(frozen=True, repr=False)
class Reversal(Displayable):
    """The skew at which two groups' latent means tie, and how far to believe in it.

    Attributes
    ----------
    ahead, behind
        The two groups, by their latent means with no skew.
    skew : float or None
        The c at which the means tie: 0 if they do already, None if they never do.
    skewness : tuple of float, or None
        What that skew implies for `ahead` and for `behind`.
    plausible : bool
        Whether there is such a skew, and it leaves both within ±2, as US family income is.
    lead_is_clear, spreads_differ : bool
        Whether the interval of the gap between the means, and of that between the SDs, excludes 0.

    Examples
    --------
    >>> import ordviz as ov
    >>> r = ov.compare({"A": [30, 40, 30], "B": [35, 20, 45]}).reversal("A", "B")
    >>> r.ahead, round(r.skew, 2), r.plausible, r.uncertain
    ('B', -0.17, True, True)
    """

    ahead: Hashable
    behind: Hashable
    skew: float | None
    skewness: tuple[float, float] | None
    plausible: bool
    lead_is_clear: bool
    spreads_differ: bool

    @property
    def uncertain(self) -> bool:
        """Whether sampling error could undo the reversal, by undoing the lead or the wider SD."""
        return not (self.lead_is_clear and self.spreads_differ)

    def _sections(self) -> list[str | pd.DataFrame]:
        if self.skew is None or self.skewness is None:
            finding = f"In this fit no skew puts {self.behind} ahead."
        elif not self.plausible:
            finding = f"In this fit no plausible skew puts {self.behind} ahead."
        else:
            finding = (
                f"In this fit the means tie at a skew of {format_number(self.skew)}, which gives "
                f"{self.ahead} a skewness of {self.skewness[0]:z.2f} and {self.behind} "
                f"{self.skewness[1]:z.2f}."
            )
        doubts = [" The lead itself may be chance."] * (not self.lead_is_clear)
        if self.plausible and not self.spreads_differ:
            doubts.append(" The reversal rests on a gap between the spreads that may be chance.")
        return [
            f"Latent mean of {self.ahead} over that of {self.behind}",
            finding + "".join(doubts),
        ]


def find_reversal(table: GroupTable, fit: GroupFit, a: int, b: int, level: float) -> Reversal:
    """For the groups at two positions, both of which have latent figures."""
    (lead, lead_se), (wider, wider_se) = gaps(fit, a, b)
    pair = [a, b] if lead >= 0 else [b, a]
    is_tied, is_as_wide = abs(lead) < LEVEL_WITHIN * fit.scale[a], abs(wider) < LEVEL_WITHIN
    skew = skewness = None
    if not is_as_wide:
        skew = 0.0 if is_tied else reversal_skew(fit.link, fit.location[pair], fit.scale[pair])
    if skew is not None:
        skewness = tuple(implied_skewness(fit.link, fit.scale[pair], skew).tolist())
    stretch, df = table.sample.caution(np.array(a), np.array(b))
    reach = stretch * critical_value(level, df)
    return Reversal(
        table.groups[pair[0]],
        table.groups[pair[1]],
        skew,
        skewness,
        plausible=skewness is not None and bool(np.abs(skewness).max() <= INCOME_SKEWNESS),
        lead_is_clear=bool(abs(lead) > reach * lead_se),
        spreads_differ=bool(not is_as_wide and abs(wider) > reach * wider_se),
    )
