"""A read-only dict for immutable models."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

V = TypeVar("V")


class FrozenMapping(Mapping[Any, V]):
    """A dict that cannot be edited. Unlike a mapping proxy, it can be hashed and pickled."""

    def __init__(self, items: Mapping[Any, V]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Any) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)
