"""The options that views of a scenario share, and their defaults.

These views also take a comparison, or a scenario with too many groups to draw. They then work on
``scenario``, a what-if copy of the chosen ``groups``.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ordviz.drawing.steps import round_step, step_above, step_below
from ordviz.drawing.theme import colors_among
from ordviz.errors import DataError
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair, Window, named_groups, two_groups
from ordviz.views.memory import remembered
from ordviz.views.scene import Options

MOST_GROUPS = 5


def whole_scenario(model: Any) -> Scenario:
    """The model itself, or a comparison's fit of every group that has one."""
    return model if isinstance(model, Scenario) else _fitted(model)


@remembered
def _fitted(comparison: Any) -> Scenario:
    return comparison.scenario()


@remembered
def has_two_groups(model: Any) -> bool:
    """Whether two groups have a place on the latent scale."""
    if isinstance(model, Scenario):
        return len(model.groups) >= 2
    return bool(model.groups["mean"].notna().sum() >= 2)


def hues_of(model: Any, groups: Sequence[Hashable]) -> list[str]:
    """The colours of some groups, which are the same in every view of a model with few groups."""
    return colors_among(model.groups if isinstance(model, Scenario) else _labels(model), groups)


@remembered
def _labels(comparison: Any) -> tuple[Hashable, ...]:
    return tuple(comparison.counts.index)


def shown_scenario(model: Any, options: Options) -> Scenario:
    """The scenario that the options settled so far put on screen."""
    scenario = model if options["scenario"] is None else options["scenario"]
    if not isinstance(scenario, Scenario):
        raise DataError(f"scenario must be a Scenario, not a {type(scenario).__name__}.")
    if not 2 <= len(scenario.groups) <= MOST_GROUPS:
        raise DataError(
            f"This view shows 2 to {MOST_GROUPS} groups, not {len(scenario.groups)}. "
            "Give the scenario a second group, or name some with groups=[...]."
        )
    return scenario


def _opening_groups(model: Any, _: Options) -> list[Hashable] | None:
    """All groups if they fit, else the clearest lead that a plausible skew would reverse."""
    whole = whole_scenario(model)
    if len(whole.groups) <= MOST_GROUPS:
        return None if whole is model else list(whole.groups)
    groups = list(whole.groups[:60])
    if whole is not model:
        groups = model.groups.dropna(subset="mean")["n"].nlargest(60).index.tolist()
    mean, sd = (np.array([values[g] for g in groups]) for values in (whole.means, whole.sds))
    lead, wider = mean[:, None] - mean, np.maximum(sd[:, None], sd)
    reversible = 2 * abs(lead) * wider <= 0.7 * abs(sd[:, None] ** 2 - sd**2)
    interest = np.where(reversible, lead / wider, -1) - 2 * np.eye(len(groups))
    leader, other = np.unravel_index(interest.argmax(), interest.shape)
    return [groups[other], groups[leader]]


def _what_if_copy(model: Any, options: Options) -> Scenario | None:
    """The chosen groups, or None where the model itself is on screen."""
    if (groups := options["groups"]) is None:
        return None
    groups = named_groups(groups)
    return model.select(groups) if isinstance(model, Scenario) else model.scenario(groups)


def _leading_pair(model: Any, options: Options) -> Pair:
    """The first two groups, the likelier winner first."""
    scenario = shown_scenario(model, options)
    first, second = scenario.groups[:2]
    return (first, second) if scenario.win_probability(first, second) > 0.5 else (second, first)


def latent_window(model: Any, options: Options) -> Window:
    """The stretch of the latent axis that holds every curve and threshold."""
    scenario = shown_scenario(model, options)
    pad = max(scenario.sds.values()) / 2
    ends = [
        cut + side * pad for cut in scenario.thresholds if abs(cut) < np.inf for side in (-1, 1)
    ]
    ends += [
        scenario.means[g] + side * scenario.sds[g] for g in scenario.groups for side in (-3, 3)
    ]
    step = round_step((max(ends) - min(ends)) / 15)
    return step_below(min(ends), step), step_above(max(ends), step)


def skew_limit(model: Any, options: Options) -> float:
    """How far the skew goes each way: well past the reversal point, unless that is absurdly far."""
    scenario = shown_scenario(model, options)
    unit = 1 / max(scenario.sds.values())
    past_reversal = 1.5 * abs(scenario.reversal_skew(*checked_pair(scenario, options["pair"])) or 0)
    limit = max(0.9 * unit, past_reversal if past_reversal < 3 * unit else 0, abs(scenario.skew))
    return step_above(limit, round_step(limit / 4))


def checked_pair(scenario: Scenario, pair: Any) -> Pair:
    """Two different groups of the scenario."""
    pair = two_groups(pair, scenario.groups)
    first, second = (scenario.groups[scenario.position(group)] for group in pair)
    return first, second


SCENARIO_OPTIONS = {
    "groups": _opening_groups,
    "scenario": _what_if_copy,
    "pair": _leading_pair,
    "window": latent_window,
}
