"""Which groups are on screen: those that were chosen where they can be, and stand-ins elsewhere."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any

from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair
from ordviz.views.controls import Choice, Control, by_label, swapped_in
from ordviz.views.state import State
from ordviz.views.view import View
from ordviz.views.wording import brief


def filled(
    view: View[Any],
    wanted: Sequence[Hashable],
    present: Collection[Hashable],
    spare: Iterable[Hashable],
) -> tuple[Any, ...]:
    """The wanted groups, with a spare one for each that is None or not present."""
    shown: list[Hashable] = []
    others = (group for group in spare if group not in wanted and group not in shown)
    for group in wanted:
        if group is not None and group in present:
            shown.append(group)
            continue
        stand_in = next(others, None)
        if group is not None:
            instead = "" if stand_in is None else f", so {brief(stand_in)} stands in"
            view.remark(f"{brief(group)} {_lack(view, group)}{instead}. Your choice is kept.")
        shown += [] if stand_in is None else [stand_in]
    return tuple(shown)


def _lack(view: View[Any], group: Hashable) -> str:
    model: Any = view.state.model
    if isinstance(model, Scenario):
        return "is not in this scenario"
    if group not in getattr(model, "tally", model).groups:
        return "has no answers here"
    listed = view.state.listed
    return "is not on this list" if listed and group not in listed else "has no latent figures"


def rechosen(
    chosen: Sequence[Hashable] | None, shown: Sequence[Hashable], place: int, group: Hashable
) -> tuple[Any, ...]:
    """The choice after one place is given to a group. Behind other stand-ins it stays as it was."""
    is_behind = chosen is not None and len(chosen) == len(shown) and group not in shown
    return swapped_in(chosen if chosen and is_behind else shown, place, group)


def pair_choices(
    state: State, pair: Pair, groups: Sequence[Hashable], names: tuple[str, str], fold: str = ""
) -> list[Control]:
    """Which two of these groups are set against each other."""
    options = by_label(groups)

    def choice(side: int) -> Choice:
        return Choice(
            f"pair-{side}",
            names[side],
            pair[side],
            lambda group: state.but(pair=rechosen(state.pair, pair, side, group)),
            options,
            fold=fold,
        )

    return [choice(0), choice(1)]
