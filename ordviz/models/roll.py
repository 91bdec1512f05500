"""The groups on a list: their names and sizes, and finding them by name."""

import re
from collections.abc import Hashable
from functools import cached_property

import numpy as np

from ordviz.core.arrays import Flags, Floats
from ordviz.data.design.wording import Design
from ordviz.data.labels import key
from ordviz.models.comparison.pairs import FEWEST_TO_JUDGE


def _plain(name: str) -> str:
    return key(" ".join(name.split()))


def _squeezed(name: str) -> str:
    return _plain(name).replace(" ", "")


class Roll:
    """Groups of one `kind`, such as lecturers. `roll["n"]` is their sizes, as `design` counts.

    `left_out` counts the answers that each group lost, `emptied` does so for groups that lost
    them all, and `ungrouped` counts those that had no group.
    """

    def __init__(
        self,
        groups: tuple[Hashable, ...],
        kind: str | None,
        categories: tuple[Hashable, ...],
        design: Design,
        columns: dict[str, Floats],
    ) -> None:
        self.groups, self.categories, self.design = groups, categories, design
        self.names, self._kind, self._columns = [str(group) for group in groups], kind, columns
        self.is_judged: Flags = self["n"] >= FEWEST_TO_JUDGE
        self.left_out = np.zeros(len(groups), dtype=np.int64)
        self.emptied: dict[Hashable, int] = {}
        self.ungrouped = 0

    def __getitem__(self, column: str) -> Floats:
        return self._columns[column]

    def __len__(self) -> int:
        return len(self.groups)

    def called(self, at: int | np.intp) -> str:
        """A group's name for use in a sentence, where a bare number would read as a figure."""
        if not self.names[at].isdigit():
            return self.names[at]
        kind = self._kind if self._kind and len(self._kind) <= 12 else "group"
        return f"{kind[0].upper()}{kind[1:]} {self.names[at]}"

    def matching(self, search: str) -> Flags:
        """Names that hold any of the comma-parted terms. A whole name finds that group alone.

        A name may be given as a chart writes it: "Lecturer 827", or cut with an ellipsis.
        """
        found = np.zeros(len(self), dtype=bool)
        if not search.strip():
            return found
        for term in [search] if _squeezed(search) in self._whole_names else search.split(","):
            if rows := self._whole_names.get(_squeezed(term)):
                found[rows] = True
            elif pieces := [re.escape(_plain(x)) for x in term.split("…") if x.strip()]:
                # Atomic, so that many pieces take no longer than one.
                holds = re.compile("".join(f"(?>.*?{piece})" for piece in pieces)).match
                found |= [bool(holds(name)) for name in self._keys]
        return found

    @cached_property
    def _keys(self) -> list[str]:
        return [_plain(self.called(at)) for at in range(len(self))]

    @cached_property
    def _whole_names(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            forms = (name, self.called(at), f"Group {name}") if name.isdigit() else (name,)
            for form in forms:
                rows.setdefault(_squeezed(form), []).append(at)
        return rows
