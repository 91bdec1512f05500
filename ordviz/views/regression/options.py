"""What the views of a regression share: which predictor, where the others are held, colours."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.data.formulas.predictors import find_predictor
from ordviz.drawing.theme import category_colors
from ordviz.errors import DataError
from ordviz.models.regression.model import Regression
from ordviz.views.memory import remembered
from ordviz.views.regression.track import Track
from ordviz.views.scene import Options
from ordviz.views.wording import quoted

FEW_LEVELS = 5  # more than this are put in order of their effect


def has_predictors(model: Any) -> bool:
    return bool(model.predictors)


def has_estimates(model: Any) -> bool:
    return isinstance(model, Regression) and has_predictors(model)


def require_predictors(model: Any, view: str) -> None:
    if not has_predictors(model):
        raise DataError(
            f'The view {view!r} needs a predictor, and this fit has none. Use view="latent".'
        )


def require_estimates(model: Any, view: str) -> None:
    if not isinstance(model, Regression):
        raise DataError(
            f"The view {view!r} shows estimates with intervals, and a stated regression has no "
            'data. Pass what its sample(500) gives to ov.fit, or use view="probabilities".'
        )
    require_predictors(model, view)


def opening_predictor(model: Any, _: Options) -> str | None:
    """The first number, which has a line to show, or else the first predictor."""
    predictors = model.predictors
    return min(predictors, key=lambda name: predictors[name].levels is not None, default=None)


# Functions rather than values, so that they are settled afresh for another model.
def nothing_held(model: Any, _: Options) -> dict[str, Any]:
    return {}


def nothing_merged(model: Any, _: Options) -> None:
    return None


def held_values(model: Any, predictor: str | None, at: Any, typical: bool = True) -> dict[str, Any]:
    """Each other predictor's value: as in `at`, or else typical."""
    if not isinstance(at, Mapping):
        raise DataError(f"at= takes a dict of predictors and values, not {at!r}.")
    predictors = model.predictors
    given = {name: Track(find_predictor(predictors, name)).checked(at[name]) for name in at}
    return {
        name: given.get(name, found.typical)
        for name, found in predictors.items()
        if name != predictor and (typical or name in given)
    }


def held_phrase(model: Any, held: Mapping[str, Any]) -> str:
    """Such as "age 45 and sex = female"."""
    predictors = model.predictors
    parts = [Track(predictors[name]).phrase(held[name]) for name in list(held)[:3]]
    if len(held) > 3:
        parts[2:] = [f"{len(held) - 2} more held still"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def track_of(model: Any, predictor: str) -> Track:
    """A predictor as an axis. A fit's many levels run from the lowest to the highest."""
    found = find_predictor(model.predictors, predictor)
    if isinstance(model, Regression) and len(found.levels or ()) > FEW_LEVELS:
        return Track(found, _by_height(model, predictor))
    return Track(found)


@remembered
def _by_height(model: Regression, predictor: str) -> tuple[Any, ...]:
    found = model.predictors[predictor]
    levels = found.levels or ()
    if found.is_numeric:
        return levels
    heights = model.latent(model.grid(predictor))["location"].to_numpy()
    return tuple(levels[at] for at in heights.argsort(kind="stable"))


def answer_colors(categories: Sequence[Any]) -> list[str]:
    """A merged answer, such as "4 + 5", takes its lowest part's colour; the others keep theirs."""
    starts = [0, *accumulate(str(label).count(" + ") + 1 for label in categories)]
    colors = category_colors(starts.pop())
    return [colors[start] for start in starts]


def or_higher(categories: Sequence[Any], k: int) -> str:
    return quoted(categories[k]) + " or higher" * (k < len(categories) - 1)


def most_changed(changes: Floats) -> int:
    """The answer with the greatest change. Of two that mirror each other, the higher."""
    return len(changes) - 1 - int(np.abs(changes[::-1]).round(12).argmax())
