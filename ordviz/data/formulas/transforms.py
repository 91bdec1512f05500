"""formulaic's transforms, made to learn from tallies what they would from the people in them.

Repeating each row would do the same, but a tally of a census would not fit in memory.
"""

import inspect
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from ordviz.data.formulas.refusals import refuse_too_wide

Arguments = dict[str, Any]
# From the values, the people who have each and the call's arguments, to the arguments to change.
Learner = Callable[[np.ndarray, np.ndarray, Arguments], Arguments]


def learning_from(people: np.ndarray, code: str) -> dict[str, Any]:
    """Stand-ins for the transforms in `code`, for rows that hold so many people each."""
    from formulaic.transforms import TRANSFORMS, scale, stateful_transform

    def stand_in(name: str, learn: Learner | None) -> Any:
        transform = scale if name == "center" else TRANSFORMS[name]

        def call(values: Any, *more: Any, _state: Arguments, **options: Any) -> Any:
            bound = inspect.signature(TRANSFORMS[name]).bind(values, *more, **options)
            bound.apply_defaults()
            _, *rest = bound.arguments.items()
            given = dict(rest)
            # Before any work: a spline's time and memory grow with its width.
            refuse_too_wide({code: _least_width(given)}, len(people))
            if learn:
                given["_state"] = _state
                if not _state:
                    given |= learn(np.asarray(values, dtype=float), people, given)
            return transform(values, **given)

        return stateful_transform(call)

    return {name: stand_in(name, learn) for name, learn in _LEARNERS.items() if name in code}


def _least_width(given: Arguments) -> int:
    def size(name: str) -> int:
        value: Any = given.get(name)
        return int(value) if isinstance(value, Integral) else len(() if value is None else value)

    return max(size("df"), size("degree"), size("knots") - 2, size("levels") - 1)


def _center(x: np.ndarray, people: np.ndarray, given: Arguments) -> Arguments:
    return {"center": np.average(x, 0, people), "scale": False}


def _scaling(option: str) -> Learner:
    def learn(x: np.ndarray, people: np.ndarray, given: Arguments) -> Arguments:
        centre = np.average(x, 0, people) if given["center"] is True else given["center"]
        sd = np.sqrt(people @ (x - centre) ** 2 / (people.sum() - given["ddof"]))
        return {"center": centre, option: sd if given[option] is True else given[option]}

    return learn


def _polynomial(x: np.ndarray, people: np.ndarray, given: Arguments) -> Arguments:
    """The three-term recurrence of orthogonal polynomials, which no argument can set."""
    alpha: dict[int, float] = {}
    norms: dict[int, float] = {}
    earlier, latest = np.zeros_like(x), np.ones_like(x)
    for k in range(given["degree"] + 1):
        norms[k] = people @ latest**2
        alpha[k] = people @ (x * latest**2) / norms[k]
        earlier, latest = latest, (x - alpha[k]) * latest - norms[k] / norms.get(k - 1, 1) * earlier
    given["_state"].update(alpha=alpha, norms2=norms)
    return {}


def _b_spline(x: np.ndarray, people: np.ndarray, given: Arguments) -> Arguments:
    count = (given["df"] or 0) - given["degree"] - given["include_intercept"]
    if count <= 0 or given["knots"] is not None or people.max() == 1:
        return {}
    inside = ~np.isnan(x)
    if given["extrapolation"] != "extend":
        low, high = given["lower_bound"], given["upper_bound"]
        inside &= (low is None or x >= low) & (high is None or x <= high)
    knots = _quantiles(x[inside], people[inside], np.linspace(0, 1, count + 2)[1:-1])
    return {"df": None, "knots": knots.tolist()}


def _quantiles(x: np.ndarray, people: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """As `np.quantile` of the repeated values."""
    order = x.argsort()
    ends, rank = people[order].cumsum(), shares * (people.sum() - 1)
    below, above = (x[order[ends.searchsorted(r(rank), "right")]] for r in (np.floor, np.ceil))
    return below + rank % 1 * (above - below)


def _cubic_spline(x: np.ndarray, people: np.ndarray, given: Arguments) -> Arguments:
    """Its knots come from the distinct values, so only centring needs the people."""
    from formulaic.transforms import natural_cubic_spline

    if not isinstance(given["constraints"], str) or given["constraints"] != "center":
        return {}
    free: Arguments = dict(given, constraints=None, df=given["df"] and given["df"] + 1, _state={})
    basis = natural_cubic_spline(x, **free)
    if given["extrapolation"] == "zero":  # it is centred before it is zeroed
        basis = natural_cubic_spline(x, **free | {"extrapolation": "extend"})
    return {"constraints": np.array([[np.average(y, 0, people) for y in basis.values()]])}


_LEARNERS: dict[str, Learner | None] = {
    "center": _center,
    "scale": _scaling("scale"),
    "standardize": _scaling("rescale"),
    "poly": _polynomial,
    "bs": _b_spline,
    **dict.fromkeys(["cr", "cs", "cc"], _cubic_spline),
    # These learn nothing from the counts, but can be asked for any width.
    "C": None,
    "hashed": None,
}
