"""The two groups on screen, which the next question and the report follow."""

from collections.abc import Hashable
from typing import Any

from ordviz.models.battery.model import Battery
from ordviz.models.comparison.pairs import FEWEST_TO_JUDGE
from ordviz.views.opening import view_of
from ordviz.views.state import State


def _sizes(model: Any) -> dict[Hashable, int]:
    """Each group's people; in a battery, on the item that most of them answered."""
    sizes: dict[Hashable, int] = {}
    for table in model.tables.values() if isinstance(model, Battery) else [model.tally]:
        for group, people in zip(table.groups, table.people.sum(axis=1), strict=True):
            sizes[group] = max(people, sizes.get(group, 0))
    return sizes


def _on_screen(state: State) -> tuple[Hashable, ...]:
    """In a view that sets no two groups against each other, the last pair that was shown."""
    view: Any = view_of(state)
    has_pair = "pair" in view.shared and len(_sizes(state.model)) > 1
    return tuple(view.pair) if has_pair else state.usual_pair


def pair_to_keep(state: State, result: Any) -> tuple[Hashable, ...]:
    """For the next result, if it is by the same column. A pair outlasts its stand-ins."""
    if result.group_name != state.question.group:
        return ()
    is_whole = set(state.usual_pair) <= _sizes(state.model).keys()
    return _on_screen(state) if is_whole else state.usual_pair


def pair_to_report(state: State) -> tuple[Hashable, ...] | None:
    """As chosen; or else as on screen, unless that allows no conclusion."""
    sizes, chosen = _sizes(state.model), state.pair or (state.groups and state.groups[:2])
    if chosen and len(chosen) == 2 and sizes.keys() >= set(chosen):
        return chosen
    shown = _on_screen(state)
    return shown if shown and all(sizes.get(x, 0) >= FEWEST_TO_JUDGE for x in shown) else None
