"""Counts that a person has typed over a comparison's own."""

from typing import Any

from ordviz.data.typed import read_typed
from ordviz.errors import DataError
from ordviz.frozen import FrozenMapping
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.polling import as_typed, compare_typed
from ordviz.views.memory import remembered
from ordviz.views.state import State, Typed

_own_text = remembered(as_typed)


@remembered
def _compared(data: Comparison, text: str) -> Comparison | None:
    """None where the text still says what the data do, which then keep their weights and notes."""
    return (
        None if read_typed(text).equals(read_typed(_own_text(data))) else compare_typed(text, data)
    )


def _key(data: Any) -> Any:
    return data.answer_name, data.group_name, _own_text(data)


def _data(state: State) -> Comparison:
    assert isinstance(state.data, Comparison)
    return state.data


def typed_in(state: State) -> Typed:
    """What the poll's box holds."""
    own = _own_text(_data(state))
    return state.typed.get(_key(state.data), Typed(own, own))


def typed_over(state: State) -> Any:
    """The comparison that a state's views show."""
    typed = state.typed.get(_key(state.data))
    return (typed and _compared(_data(state), typed.usable)) or state.data


def with_typed(state: State, text: str | None) -> State:
    """The state with this text in the box, faulty or not. None goes back to the data's counts."""
    others = {key: typed for key, typed in state.typed.items() if key != _key(state.data)}
    if text is None or text == _own_text(_data(state)):
        return state.but(typed=FrozenMapping(others))
    try:
        _compared(_data(state), text)
        typed = Typed(text, text)
    except DataError as error:
        typed = Typed(text, typed_in(state).usable, str(error))
    return state.but(typed=FrozenMapping(others | {_key(state.data): typed}))
