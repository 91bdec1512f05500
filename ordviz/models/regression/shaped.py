"""What-if copies of a fit along one predictor, also where that is no straight line."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats
from ordviz.data.formulas.predictors import Predictor, find_predictor
from ordviz.errors import DataError
from ordviz.frozen import changed_by, settle
from ordviz.models.code import call
from ordviz.models.estimates import label_index
from ordviz.models.regression.model import Regression
from ordviz.models.regression.stated import StatedRegression


@changed_by("replace")
@dataclass(frozen=True, repr=False, kw_only=True)
class ShapedRegression(StatedRegression):
    """A stated regression whose one predictor acts through a table: μ = intercept + slope × shape.

    The `latent` view makes one as its what-if copy of a fit with levels, or with a curve.

    Parameters
    ----------
    values : list
        The predictor's levels, or rising numbers between which the table is interpolated.
    shape, scale_shape : list
        What the slope and the scale slope multiply at each value.
    has_levels : bool

    Examples
    --------
    >>> import ordviz as ov
    >>> table = dict(values=["cold", "warm"], shape=[0, 1], scale_shape=[0, 1])
    >>> r = ov.ShapedRegression({"temp": 2.0}, [0, 2], **table)
    >>> r.predict({"temp": "warm"}).round(3).to_numpy()
    array([[0.023, 0.477, 0.5  ]])
    """

    values: Sequence[Any]
    shape: Sequence[float]
    scale_shape: Sequence[float]
    has_levels: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, **{k: tuple(getattr(self, k)) for k in ("values", "shape", "scale_shape")})
        sizes = {len(set(self.values)), len(self.values), len(self.shape), len(self.scale_shape)}
        if len(self.ranges) != 1 or len(sizes) != 1 or not self.values:
            raise DataError(
                "A ShapedRegression takes one predictor, and a shape and a scale_shape for each "
                "of its distinct values."
            )
        if not self.has_levels and (np.diff(self.values) <= 0).any():
            raise DataError("values must rise, lowest first, unless has_levels is True.")

    @property
    def predictors(self) -> dict[str, Predictor]:
        """The one predictor, with its levels or its range."""
        if not self.has_levels:
            return super().predictors
        levels = tuple(self.values)
        return {name: Predictor(name, levels[0], None, levels, False) for name in self.ranges}

    def terms(self, positions: Floats) -> tuple[Floats, Floats]:
        """The two shapes at values of a number, or at the levels numbered 0, 1, 2…"""
        knots = range(len(self.values)) if self.has_levels else self.values
        return (
            np.interp(positions, knots, self.shape),
            np.interp(positions, knots, self.scale_shape),
        )

    def to_code(self) -> str:
        """A Python expression, using `ov`, that rebuilds this."""
        return call("ov.ShapedRegression", **vars(self))

    def _location_scale(self, rows: pd.DataFrame) -> tuple[Floats, Floats]:
        (name,) = self.ranges
        positions = rows[name].cat.codes if self.has_levels else rows[name]
        return Section(self, name, {}).at(positions.to_numpy())

    def _draw_rows(self, n: int | None, random: np.random.Generator) -> pd.DataFrame:
        rows = super()._draw_rows(n, random)
        if not self.has_levels:
            return rows
        codes = random.integers(len(self.values), size=len(rows))
        drawn = pd.Categorical.from_codes(codes, label_index(self.values))
        return pd.DataFrame(dict.fromkeys(self.ranges, drawn))

    def _sections(self) -> list[str | pd.DataFrame]:
        (name,) = self.ranges
        columns = {"in μ": self.shape, "in σ": self.scale_shape}
        table = pd.DataFrame(columns, label_index(self.values, name))
        return [*super()._sections(), f"In these equations {name} stands for:", table]


class Section:
    """A stated regression along one predictor, the others held still. It uses no pandas.

    With t and u the predictor's terms, μ = base + slope × t and log σ = log_base + scale_slope × u.
    """

    def __init__(self, model: StatedRegression, name: str, at: Mapping[str, Any]) -> None:
        predictors = model.predictors
        self.model, self.predictor = model, find_predictor(predictors, name)
        held = {other: at.get(other, p.typical) for other, p in predictors.items() if other != name}
        shift, log_factor = (
            sum(part.get(other, 0.0) * value for other, value in held.items())
            for part in (model.slopes, model.scale_slopes)
        )
        self.base, self.log_base = model.intercept + shift, np.log(model.spread) + log_factor
        self.slope = model.slopes.get(name, 0.0)
        self.scale_slope = model.scale_slopes.get(name, 0.0)

    def terms(self, positions: Any) -> tuple[Any, Any]:
        """t and u at values of a number, or at levels numbered from 0."""
        if isinstance(self.model, ShapedRegression):
            return self.model.terms(positions)
        return positions, positions

    def at(self, positions: Any) -> tuple[Any, Any]:
        """μ and σ there."""
        term, scale_term = self.terms(positions)
        log_scale = np.clip(self.log_base + self.scale_slope * scale_term, -300.0, 300.0)
        return self.base + self.slope * term, np.exp(log_scale)

    def moved(
        self,
        pivot: float,
        *,
        height: float | None = None,
        spread: float | None = None,
        slope: float | None = None,
        scale_slope: float | None = None,
    ) -> StatedRegression:
        """The model with another μ or σ at `pivot`, or with a slope turned about that position."""
        model, name = self.model, self.predictor.name
        (term, scale_term), (location, scale) = self.terms(pivot), self.at(pivot)
        changes: dict[str, Any] = {}
        if height is not None:
            changes["intercept"] = model.intercept + height - location
        if spread is not None:
            changes["spread"] = model.spread * spread / scale
        if slope is not None:
            changes["intercept"] = model.intercept + (self.slope - slope) * term
        if scale_slope is not None:
            changes["spread"] = model.spread * np.exp((self.scale_slope - scale_slope) * scale_term)
        # Twelve digits, so that a slider at 0.3 leaves 0.3 in the model.
        changes = {part: float(f"{value:.12g}") for part, value in changes.items()}
        for part, new in (("slopes", slope), ("scale_slopes", scale_slope)):
            if new is not None:
                changes[part] = {**getattr(model, part), name: new}
        return model.replace(**changes)


def what_if_along(
    model: Regression, name: str | None, at: Mapping[str, Any], values: Sequence[Any]
) -> StatedRegression:
    """The fit along a predictor: straight if it can be, and else tabulated at `values`.

    In a table, the slope is the widest gap in μ between the first value and another.
    """
    common: dict[str, Any] = {"categories": model.categories, "answer_name": model.answer_name}
    cuts = model.cuts_at(pd.DataFrame([model.held(at)]))[0].tolist()
    if name is None:
        location = float(model.latent(pd.DataFrame(index=[0]))["location"].iloc[0])
        common |= {"values": ["everyone"], "shape": [0.0], "scale_shape": [0.0]}
        slopes = {"people" if model.answer_name == "group" else "group": 0.0}
        return ShapedRegression(slopes, cuts, model.link, intercept=location, **common)
    along = find_predictor(model.predictors, name)
    model.need_latent_effect(name)
    if along.levels is None:
        with suppress(DataError):
            return model.stated(name, at)
    latent = model.latent(model.held(at) | {name: list(values)})
    location, log_scale = latent["location"].to_numpy(), np.log(latent["scale"].to_numpy())
    slope, shape = _rise_and_shape(location, np.linspace(0, 1, len(values)))
    scale_slope, scale_shape = _rise_and_shape(log_scale, shape)
    return ShapedRegression(
        {name: slope},
        cuts,
        model.link,
        intercept=float(location[0]) if abs(location[0]) > 1e-12 else 0.0,
        spread=float(np.exp(log_scale[0])),
        scale_slopes={name: scale_slope} if scale_slope else {},
        ranges={name: along.range or (0, 1)},
        values=values,
        shape=shape.tolist(),
        scale_shape=scale_shape.tolist(),
        has_levels=along.levels is not None,
        **common,
    )


def _rise_and_shape(heights: Floats, if_flat: Floats) -> tuple[float, Floats]:
    gaps = heights - heights[0]
    rise = float(gaps[np.abs(gaps).argmax()])
    return (rise, gaps / rise + 0.0) if abs(rise) > 1e-12 else (0.0, if_flat)
