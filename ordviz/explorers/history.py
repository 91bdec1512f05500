"""Undo and Redo, as lists of states."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_STEPS = 500


class History(Generic[T]):
    """The present state, those before it, and those that were undone.

    Examples
    --------
    >>> history = History("a")
    >>> for letter in "bcd":
    ...     history.push(letter, gesture="one drag")
    >>> history.past, history.present
    (['a'], 'd')
    """

    def __init__(self, present: T) -> None:
        self.past: list[T] = []
        self.present = present
        self.future: list[T] = []
        self._gesture: Hashable = None

    def push(self, state: T, gesture: Hashable = None) -> None:
        """Go on to a state. All the states of one gesture, such as a drag, are one step."""
        if state != self.present:
            if gesture is None or gesture != self._gesture:
                self.past = [*self.past[1 - MOST_STEPS :], self.present]
            self.future, self._gesture = [], gesture
        self.present = state

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def forget(self, is_too_old: Callable[[T], bool]) -> None:
        """Drop the latest past state of which this holds, and all before it."""
        old = [at for at, state in enumerate(self.past) if is_too_old(state)]
        del self.past[: old[-1] + 1 if old else 0]

    def _step(self, source: list[T], other: list[T]) -> None:
        if source:
            other.append(self.present)
            self.present, self._gesture = source.pop(), None
