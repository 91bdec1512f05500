"""A regression stated by hand, with no data."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import finite_number, known_options
from ordviz.core.arrays import Floats
from ordviz.core.links import get_link
from ordviz.data.formulas.predictors import Predictor, find_predictor
from ordviz.errors import DataError, listing
from ordviz.frozen import FrozenMapping, changed_by, settle
from ordviz.models.code import call
from ordviz.models.estimates import threshold_index
from ordviz.models.regression.latent_line import LatentLine, equation
from ordviz.models.scenario import checked_categories, checked_thresholds

_DEFAULT_RANGE = (-3.0, 3.0)
_DEFAULT_SAMPLE = 200


@changed_by("replace")
@dataclass(frozen=True, repr=False)
class StatedRegression(LatentLine):
    """y* = intercept + Σ slope·x + σε, where σ = spread × exp(Σ scale slope·x). Immutable.

    Parameters
    ----------
    slopes : dict
        The slope of each numeric predictor, on the link's usual scale.
    thresholds : list
        The K − 1 cut points, lowest first.
    link : {"probit", "logit", "loglog", "cloglog"}
    intercept, spread : float
        μ and σ where every predictor is 0.
    scale_slopes : dict, optional
        Slopes of log σ.
    ranges : dict, optional
        Each predictor's least and greatest value, for pictures and samples. By default −3 to 3.
    categories : list, optional
        By default 1 to K.
    answer_name : str

    Examples
    --------
    >>> import ordviz as ov
    >>> r = ov.StatedRegression({"dose": 0.5}, [0, 1], link="logit", ranges={"dose": (0, 4)})
    >>> r.predict({"dose": 2}, cumulative=True).round(3).to_numpy()
    array([[1.   , 0.731, 0.5  ]])
    >>> r.replace(spread=2).sample(100, seed=1).shape
    (100, 2)
    """

    slopes: Mapping[str, float]
    thresholds: Sequence[float]
    link: str = "probit"
    _: KW_ONLY
    intercept: float = 0.0
    spread: float = 1.0
    scale_slopes: Mapping[str, float] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    categories: tuple[Any, ...] = ()
    answer_name: str = "answer"

    def __post_init__(self) -> None:
        get_link(self.link)
        slopes, scale_slopes = (_slopes(getattr(self, k), k) for k in ("slopes", "scale_slopes"))
        names = [*slopes, *(name for name in scale_slopes if name not in slopes)]
        if not names or self.answer_name in names:
            raise DataError(
                f"slopes needs at least one predictor, and none called {self.answer_name!r}."
            )
        thresholds = checked_thresholds(self.thresholds)
        labels = () if self.categories is None else tuple(self.categories)
        settle(
            self,
            slopes=slopes,
            scale_slopes=scale_slopes,
            thresholds=thresholds,
            intercept=finite_number("intercept", self.intercept),
            spread=finite_number("spread", self.spread),
            ranges=_ranges(self.ranges, names),
            categories=checked_categories(labels or None, len(thresholds) + 1),
        )
        if self.spread <= 0:
            raise DataError(f"spread must be above 0, not {self.spread:g}.")

    @property
    def predictors(self) -> dict[str, Predictor]:
        """Each predictor's name and range. Its typical value is the middle of that."""
        return {name: Predictor(name, sum(ends) / 2, ends) for name, ends in self.ranges.items()}

    def replace(self, **changes: Any) -> "StatedRegression":
        """A copy with some arguments changed. Ranges and default labels follow the change."""
        known_options("replace", changes, vars(self))
        names = {
            name
            for part in ("slopes", "scale_slopes")
            for name in _slopes(changes.get(part, getattr(self, part)), part)
        }
        changes.setdefault("ranges", {k: v for k, v in self.ranges.items() if k in names})
        if self.categories == tuple(range(1, len(self.categories) + 1)):
            changes.setdefault("categories", ())
        return dataclasses.replace(self, **changes)

    def identified(self, intercept: bool) -> "StatedRegression":
        """The same probabilities with the first threshold at 0, or else with no intercept."""
        cuts = self.cuts()
        origin = cuts[np.isfinite(cuts).argmax()] if intercept else self.intercept
        return self.replace(thresholds=cuts - origin, intercept=self.intercept - origin)

    def to_code(self) -> str:
        """A Python expression, using `ov`, that rebuilds this."""
        return call("ov.StatedRegression", **vars(self))

    def cuts(self) -> Floats:
        """The thresholds as an array."""
        return np.array(self.thresholds)

    def _location_scale(self, rows: pd.DataFrame) -> tuple[Floats, Floats]:
        location, log_scale = (
            sum(
                (slope * rows[name].to_numpy() for name, slope in part.items()), np.zeros(len(rows))
            )
            for part in (self.slopes, self.scale_slopes)
        )
        scale = np.exp(np.clip(np.log(self.spread) + log_scale, -300.0, 300.0))
        return self.intercept + location, scale

    def _draw_rows(self, n: int | None, random: np.random.Generator) -> pd.DataFrame:
        size = n or _DEFAULT_SAMPLE
        return pd.DataFrame({k: random.uniform(*ends, size) for k, ends in self.ranges.items()})

    def _sections(self) -> list[str | pd.DataFrame]:
        slopes = {**({"Intercept": self.intercept} if self.intercept else {}), **self.slopes}
        return [
            f"Stated regression, {self.link} link",
            equation(self.link, slopes, self.scale_slopes, self.spread),
            pd.DataFrame({"τ": self.thresholds}, threshold_index(self.categories)),
        ]


def state_along(
    model: LatentLine, predictor: str, at: Mapping[str, Any] | None
) -> StatedRegression:
    """What `model` says along one predictor, provided that μ and log σ are straight in it."""
    along = find_predictor(model.predictors, predictor)
    model.need_latent_effect(predictor)
    rows = model.grid(predictor, at, points=33)
    latent = model.latent(rows)
    if along.range is None and len(latent) > 2:
        raise DataError(
            f"{predictor!r} has {len(latent)} levels, which lie on no line. Use a predictor that "
            "is a number or has two levels, or use curves()."
        )
    low, high = along.range or (0.0, 1.0)

    def line(heights: Floats) -> tuple[float, float]:
        straight = np.linspace(heights[0], heights[-1], len(heights))
        if np.abs(heights - straight).max() > 1e-8 * (1 + np.ptp(heights)):
            raise DataError(f"The model is not a straight line in {predictor!r}. Use curves().")
        rise = heights[-1] - heights[0]
        slope = float(rise / (high - low)) if abs(rise) > 1e-12 else 0.0
        return float(heights[0] - slope * low), slope

    intercept, slope = line(latent["location"].to_numpy())
    log_spread, scale_slope = line(np.log(latent["scale"].to_numpy()))
    if abs(log_spread) > 200:
        raise DataError(f"σ cannot be carried to {predictor} = 0. Centre that column and refit.")
    return StatedRegression(
        {predictor: slope},
        model.cuts_at(rows[:1])[0].tolist(),
        model.link,
        intercept=intercept if abs(intercept) > 1e-12 else 0.0,
        spread=float(np.exp(log_spread)),
        scale_slopes={predictor: scale_slope} if scale_slope else {},
        ranges={predictor: (low, high)},
        categories=model.categories,
        answer_name=model.answer_name,
    )


def _slopes(slopes: object, name: str) -> Mapping[str, float]:
    if not isinstance(slopes, Mapping) or not all(isinstance(key, str) for key in slopes):
        raise DataError(f'{name} must be a dict such as {{"age": 0.1}}, not {slopes!r}.')
    return FrozenMapping({k: finite_number(f"{name}[{k!r}]", value) for k, value in slopes.items()})


def _ranges(ranges: object, names: list[str]) -> Mapping[str, tuple[float, float]]:
    if not isinstance(ranges, Mapping) or not set(ranges) <= set(names):
        raise DataError(f"ranges must be a dict for some of {listing(names)}, not {ranges!r}.")
    checked = {}
    for name in names:
        given = ranges.get(name, _DEFAULT_RANGE)
        ends = [
            finite_number(f"An end of ranges[{name!r}]", end) for end in np.ravel(given).tolist()
        ]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise DataError(f"ranges[{name!r}] must be a low and a high value, not {given!r}.")
        checked[name] = (ends[0], ends[1])
    return FrozenMapping(checked)
