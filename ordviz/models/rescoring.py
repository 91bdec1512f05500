"""Whether other scores for the categories could flip the sign of a linear result."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats
from ordviz.core.effects.rescoring import flipping_scores, signs_at_cuts
from ordviz.models.display import Displayable, format_number
from ordviz.models.estimates import label_index, threshold_index
from ordviz.models.scoring import answer_scores


@dataclass(frozen=True, repr=False, eq=False)
class Rescoring(Displayable):
    """What rescoring the categories can do to a mean difference or a least-squares coefficient.

    Attributes
    ----------
    description : str
        The quantity in question.
    estimate : float
        Its value with the usual scores: the answers if they are numbers, or else 1 to K.
    by_cut : pandas.Series
        Its value for the indicator of an answer above each cut.
    scores : pandas.Series or None
        Rising scores, with the same two ends, that flip its sign, or None if there are none.
    flipped : float or None
        Its value with those scores.

    Examples
    --------
    >>> import ordviz as ov
    >>> r = ov.compare({"A": [4, 1, 5], "B": [1, 8, 1]}).rescoring("A", "B")
    >>> r.can_flip, round(r.estimate, 2), round(r.flipped, 2)
    (True, 0.1, -0.1)
    """

    description: str
    estimate: float
    by_cut: pd.Series
    scores: pd.Series | None
    flipped: float | None

    @property
    def can_flip(self) -> bool:
        """Whether some rising scores give one sign, and others the opposite."""
        return self.scores is not None

    def _sections(self) -> list[str | pd.DataFrame]:
        opening = f"With the usual scores it is {format_number(self.estimate)}."
        if self.scores is None or self.flipped is None:
            verdict = f"{opening} No rescoring can flip its sign: no two cuts disagree."
            return [self.description, verdict, self.by_cut.to_frame()]
        verdict = f"{opening} With these scores it is {format_number(self.flipped)}."
        return [self.description, verdict, self.scores.to_frame().T, self.by_cut.to_frame()]


def rescore(
    description: str, categories: Sequence[Hashable], by_cut: Floats, unit: float = 1.0
) -> Rescoring:
    """`unit` is the size that the values could have, against which rounding is judged."""
    usual = answer_scores(categories)
    estimate = float(np.diff(usual) @ by_cut)
    cuts = pd.Series(by_cut, threshold_index(categories), name="above the cut")
    if not all(signs_at_cuts(by_cut, unit)):
        return Rescoring(description, estimate, cuts, None, None)
    scores = flipping_scores(usual, by_cut)
    labelled = pd.Series(scores, label_index(categories), name="score")
    return Rescoring(description, estimate, cuts, labelled, float(np.diff(scores) @ by_cut))
