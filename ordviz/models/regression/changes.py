"""The changes in a predictor whose effects are reported."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Change:
    """One contrast of `Regression.effects`. As text it is the contrast's label there.

    Attributes
    ----------
    kind : {"slope", "level", "step"}
        A rate per unit of a number; a level against the first; or one value of a number against
        its least, where the formula gives that number no average slope.
    value, baseline
        The predictor is at `value` rather than `baseline`. Both are None for a slope.

    Examples
    --------
    >>> import ordviz as ov
    >>> ov.fit("rating ~ temp", ov.dataset("wine")).changes("temp")
    (Change(kind='level', value='warm', baseline='cold'),)
    """

    kind: Literal["slope", "level", "step"]
    value: Any = None
    baseline: Any = None

    def __str__(self) -> str:
        return "per unit" if self.kind == "slope" else f"{self.value} − {self.baseline}"
