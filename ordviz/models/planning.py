"""Planning a survey: the present shares, an effect on them, and the test that is to find it."""

import math
from collections.abc import Hashable, Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ordviz.checks import above_zero, finite_number, one_of, whole_number
from ordviz.core.arrays import Floats
from ordviz.core.categories import category_probabilities, thresholds_for
from ordviz.core.effects.power import MOST, Power, ScorePower, TopBoxPower, WinPower
from ordviz.core.effects.winning import latent_win, observed_win
from ordviz.core.links import LOGIT, Link, get_link
from ordviz.data.limits import MAX_CATEGORIES
from ordviz.errors import DataError, listing
from ordviz.models.estimates import SCALES
from ordviz.models.scoring import answer_scores

TESTS = "win", "t", "top_box"
_FURTHEST = 40.0  # in SDs: past this, every answer is at one end


def checked_shares(shares: Any) -> Floats:
    """Shares or percentages as shares that add up to 1, if no more than rounding was amiss."""
    given = list(shares.values()) if isinstance(shares, Mapping) else shares
    is_list = pd.api.types.is_list_like(given) and not isinstance(given, Set | pd.DataFrame)
    values = list(given) if is_list else []
    if not 2 <= len(values) <= MAX_CATEGORIES or not all(isinstance(x, Real) for x in values):
        raise DataError(
            f"shares must be one group’s shares of 2 to {MAX_CATEGORIES} answers, lowest first, "
            f"such as [0.2, 0.5, 0.3], not {shares!r:.80}."
        )
    for place, share in enumerate(values, 1):
        if not 0 <= share < 1e100:
            raise DataError(f"Shares must be 0 or more, but number {place} is {share}.")
    total = math.fsum(values)
    # Two SDs of the error from rounding each to a whole percent.
    slack = min(0.0063 * math.sqrt(len(values)), 0.03)
    if min(abs(total - 1), abs(total / 100 - 1)) > slack:
        raise DataError(
            f"The shares add up to {total:g}, not to 1 or 100%. Look for one that is missing or "
            "mistyped. If they are counts, divide each by their total."
        )
    if max(values) / total > 1 - 1e-12:
        raise DataError(
            "These shares put everyone on one answer, so they cannot say what a shift would do. "
            "Give at least two answers a share."
        )
    return np.array(values, dtype=float) / total


def labels_of(shares: Any) -> list[Hashable] | None:
    """The answers that a dict or a Series names. A Series's bare row numbers name none."""
    if isinstance(shares, pd.Series):
        index = shares.index
        is_ordered = getattr(index, "ordered", False) or pd.api.types.is_numeric_dtype(index)
        if shares.name == "proportion" and not (is_ordered and index.is_monotonic_increasing):
            raise DataError(
                "These shares come from value_counts, which does not keep the answers’ order. "
                "List the answers, lowest first, in categories=."
            )
        return None if _is_bare(shares) else index.tolist()
    return list(shares) if isinstance(shares, Mapping) else None


def _is_bare(shares: Any) -> bool:
    index = getattr(shares, "index", None)
    return (
        isinstance(index, pd.RangeIndex)
        and index.equals(pd.RangeIndex(len(index)))
        and shares.name is None
    )


def in_order(shares: Any, categories: Sequence[Hashable] | None) -> tuple[Floats, Any]:
    """The checked shares, and their answers. Shares that have labels follow `categories`."""
    if categories is None:
        return checked_shares(shares), labels_of(shares)
    values, categories = checked_shares(shares), list(categories)
    if isinstance(shares, Mapping | pd.Series) and not _is_bare(shares):
        named = dict(zip(shares.keys(), values, strict=True))
        if unknown := [label for label in named if label not in categories]:
            raise DataError(f"shares names {listing(unknown)}, which categories does not list.")
        return np.array([named.get(label, 0.0) for label in categories]), categories
    if len(categories) != len(values):
        raise DataError(f"There are {len(values)} shares, but {len(categories)} categories.")
    return values, categories


def planned(
    shares: Floats, effects: Mapping[str, Any], scale: str, spread: float, link: str | None
) -> tuple[float, Floats, str]:
    """The shift in SDs, the thresholds and the link, from whichever of the `effects` was given."""
    given = {name: value for name, value in effects.items() if value is not None}
    if len(given) > 1:
        raise DataError(f"Give the effect in one way, not as each of {listing(list(given))}.")
    one_of("scale", scale, SCALES)
    if "odds_ratio" in given and (link not in (None, "logit") or spread != 1):
        raise DataError(
            "One odds ratio holds at every cut only under the logit link with equal spreads. "
            "Leave out link and spread, or give the effect as shift."
        )
    shape = get_link(("logit" if "odds_ratio" in given else "probit") if link is None else link)
    cuts = thresholds_for(shape, shares)
    if "odds_ratio" in given:
        shift = math.log(above_zero("odds_ratio", given["odds_ratio"])) / LOGIT.sd
    elif "win_probability" in given:
        shift = _shift_to_win(given["win_probability"], shape, shares, cuts, spread, scale)
    else:
        shift = finite_number("shift", given.get("shift", 0.0))
    return shift, cuts, shape.name


def _shift_to_win(
    wanted: Any, link: Link, shares: Floats, cuts: Floats, spread: float, scale: str
) -> float:
    from scipy.optimize import brentq  # slow to load, and seldom needed

    def chance(shift: float) -> float:
        at, wide = link.location_scale(np.array([shift, 0.0]), np.array([spread, 1.0]))
        if scale == "latent":
            return float(latent_win(link, at[0] - at[1], wide[0], wide[1]))
        return float(observed_win(category_probabilities(link, cuts, at, wide)[0], shares))

    if not 0 < finite_number("win_probability", wanted) < 1:
        raise DataError(f"win_probability must lie between 0 and 1, such as 0.6, not {wanted!r}.")
    if abs(chance(0.0) - wanted) < 1e-12:
        return 0.0
    reach = _FURTHEST * max(spread, 1)
    least, most = chance(-reach), chance(reach)
    if not least < wanted < most:
        raise DataError(
            f"With these shares the {scale} win probability can only lie between {least:.3f} and "
            f"{most:.3f}, since ties count as half. It cannot be {wanted:g}."
        )
    return float(brentq(lambda shift: chance(shift) - wanted, -reach, reach, xtol=1e-13))


def power_of(
    shares: Floats, categories: Sequence[Hashable], test: str, alpha: float, top: int
) -> Power:
    """One of the `TESTS`, for two rows of shares."""
    if not 1e-12 <= finite_number("alpha", alpha) <= 0.5:
        raise DataError(f"alpha is the rate of false alarms, such as 0.05, not {alpha!r}.")
    whole_number("top", top, 1, len(categories) - 1)
    if one_of("test", test, TESTS) == "win":
        return WinPower(shares, alpha)
    if test == "t":
        return ScorePower(shares, alpha, answer_scores(categories))
    return TopBoxPower(shares, alpha, top)


def checked_power(power: Any, alpha: float) -> float:
    if not alpha < finite_number("power", power) < 1:
        raise DataError(
            f"power must lie between alpha ({alpha:g}) and 1, such as 0.8, not {power!r}."
        )
    return float(power)


def people_needed(found: Power, power: float, test: str, pair: Sequence[Hashable]) -> int:
    """People a group, or a DataError that says why no number will do."""
    if (people := found.people_for(checked_power(power, found.alpha))) is not None:
        return people
    if found.has_effect:
        raise DataError(
            f"The effect is so small that it would take over {MOST:,} people a group to find. "
            "Plan for the smallest effect that would matter."
        )
    same = {
        "win": "an observed win probability of one half",
        "t": "the same mean score",
        "top_box": "the same top box",
    }
    raise DataError(
        f"The effect is zero: {pair[0]!r} and {pair[1]!r} have {same[test]}, so no sample is large "
        "enough. Give the scenario an effect, as with from_shares(..., shift=0.2)."
    )
