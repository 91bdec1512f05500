"""Remembering what a view derives from a model, so that each frame of a drag need not redo it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])

_MOST_FOR_EACH_MODEL = 32


def remembered(function: Function) -> Function:
    """Cache ``function(model, *hashable)`` for as long as the model lives.

    Callers share the result, so must not change it; and it must not refer to the model.
    """
    by_model: WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]] = WeakKeyDictionary()

    @wraps(function)
    def recall(model: Any, *arguments: Any) -> Any:
        known = by_model.setdefault(model, {})
        found = known.pop(arguments) if arguments in known else function(model, *arguments)
        if len(known) >= _MOST_FOR_EACH_MODEL:
            del known[next(iter(known))]
        known[arguments] = found  # last, as the latest used
        return found

    return cast(Function, recall)
