"""How a list of groups shares its box with a title, a key, an axis and small print."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ordviz.core.arrays import Floats, Integers
from ordviz.drawing.chart import TITLE_ROOM, Box, Chart, Room
from ordviz.drawing.layout import Heights, Part, between
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.roll import Roll
from ordviz.views.comparison.key import KEY_LINE, answer_key, key_lines
from ordviz.views.comparison.people import left_out_note, sizes_down, sizes_note
from ordviz.views.comparison.roster import (
    MOST_ROWS,
    Roster,
    in_order,
    roster,
    rows_wanted,
    search_note,
)
from ordviz.views.comparison.small_print import NOTE_LINE, note_lines, write_notes
from ordviz.views.state import NOTHING

MOST_IN_ONE_COLUMN = 22
COLUMN_GAP = 20
TICK_ROOM, AXIS_ROOM = 25, 44  # under the rows: for ticks alone, and with a title
_THINNEST, _BEST_PITCH, _FATTEST = 16, 52, 100
_FEW = 5
_LEAST_BESIDE_SIZES = 270  # pixels for names and marks, if a column of sizes is to join them


class Placed(NamedTuple):
    """A list with its room settled. `area` is that of its rows, in all their columns."""

    plan: "ListPlan"
    roster: Roster
    area: Box
    columns: int
    pitch: float
    has_sizes: bool

    @property
    def figures(self) -> GroupFigures:
        """Those of a list of a comparison's groups."""
        assert isinstance(self.plan.figures, GroupFigures)
        return self.plan.figures


@dataclass(frozen=True, eq=False)
class ListPlan:
    """A list of groups, the highest `values` first.

    Attributes
    ----------
    marked, keep
        The colours of the groups whose rows stand out; and more that a cut list must hold.
    key
        Whether the answers' colours have a key, and whether that gives their codes.
    head, foot, before, after
        Pixels kept over and under the rows, left of the names and right of the marks.
    corner
        Pixels at the right of the title's line that headings rise into.
    tall
        The height that the rows look best in.
    is_plain
        Whether it keeps to one column, and gives its groups' sizes in the small print.
    beside
        The panel of the same plan that it stands level with, whose names, key and notes it shares.
    """

    room: Room
    figures: Roll
    values: Floats
    search: str
    _: KW_ONLY
    marked: Mapping[int, str] = NOTHING
    keep: Sequence[int] = ()
    notes: Sequence[str] = ()
    key: Literal["", "plain", "numbered"] = ""
    head: float = 0
    foot: float = AXIS_ROOM
    before: float = 0
    after: float = 0
    corner: float = 0
    tall: float = 400
    most: int = MOST_ROWS
    most_columns: int = 2
    is_plain: bool = False
    beside: str = ""

    @cached_property
    def order(self) -> Integers:
        return in_order(self.figures, self.values, self.search)

    def part(
        self, name: str, title: str, draw: Callable[[Chart, Placed], object], **details: Any
    ) -> Part:
        """The list as a panel of a view. `draw` adds the rows, and `details` are a `Part`'s."""

        def whole(chart: Chart, box: Box) -> None:
            chart.titled(box.inset(right=self.corner), title)
            draw(chart, self._furnish(chart, box))

        return Part(name, title, whole, between(0, 0) if self.beside else self._heights, **details)

    def columns(self, width: float) -> int:
        room, most, least_width = self.room, MOST_IN_ONE_COLUMN, 460
        if room.is_tight and room.height:
            most, least_width = min(max((room.height - 200) // _THINNEST, _FEW), most), 600
        is_split = len(self.order) > most and width >= least_width and not self.is_plain
        return self.most_columns if is_split else 1

    def _slots(self, width: float) -> int:
        return math.ceil(rows_wanted(len(self.order), self.most) / self.columns(width))

    def _has_sizes(self, width: float) -> bool:
        column = (width + COLUMN_GAP) / self.columns(width) - COLUMN_GAP
        # Sizes would run into the figures that open the next column.
        is_confusing = self.before and self.columns(width) > 1
        is_roomy = column - self.before - self.after >= _LEAST_BESIDE_SIZES
        return is_roomy and not (self.is_plain or is_confusing)

    def _head(self, width: float) -> float:
        return max(self.head, 18 if self._has_sizes(width) else 4)

    def _notes(self, width: float, shown: int) -> list[str]:
        figures, count = self.figures, len(self.order)
        sizes = sizes_note(figures) if shown < count else sizes_down(figures, self.order.tolist())
        return [
            f"{count - shown:,} of {count:,} groups are not shown." if shown < count else "",
            search_note(figures, self.search),
            left_out_note(figures),
            "" if self._has_sizes(width) else sizes,
            *self.notes,
        ]

    def _needs(self, width: float) -> tuple[float, int, int]:
        """The pixels that it cannot do without, and the lines that its key and notes would like."""
        notes = self._notes(width, rows_wanted(len(self.order), self.most))
        lines = key_lines(self.figures, width, self.key == "numbered") if self.key else 0
        return TITLE_ROOM + self._head(width) + self.foot, lines, note_lines(notes, width)

    def _heights(self, width: float) -> Heights:
        (fixed, key, notes), slots = self._needs(width), self._slots(width)
        whole = fixed + key * KEY_LINE + notes * NOTE_LINE
        best = whole + slots * min(max(self.tall // slots, _THINNEST), _BEST_PITCH)
        if slots > _FEW and not self.room.is_tight:
            return whole + slots * _THINNEST, best
        rows = min(slots, 3 if self.room.is_paged else _FEW)
        least = fixed + min(key, 1) * KEY_LINE + rows * _THINNEST
        return least + NOTE_LINE * bool(notes or rows < slots), best

    def _furnish(self, chart: Chart, box: Box) -> Placed:
        """Write the key and the small print. Both give way to the first few rows."""
        width = chart.boxes.get(self.beside, box).width
        columns, slots = self.columns(width), self._slots(width)
        fixed, key, notes = self._needs(width)
        free = box.height + 0.5 - fixed
        if free < slots * _THINNEST + key * KEY_LINE + notes * NOTE_LINE:
            first = min(slots, max(_FEW, int(0.65 * free / _THINNEST)))
            spare = free - first * _THINNEST
            key = key if key * KEY_LINE + min(notes, 2) * NOTE_LINE <= spare else min(key, 1)
            allowed = max(int((spare - key * KEY_LINE) / NOTE_LINE), 1)
            notes = min(notes, allowed)
            if free - key * KEY_LINE - notes * NOTE_LINE < slots * _THINNEST:
                notes = min(note_lines(self._notes(width, 1), width), allowed)  # to own to the cut
        free -= key * KEY_LINE + notes * NOTE_LINE
        slots = max(min(slots, int(free / _THINNEST)), 1)
        most = min(slots * columns, rows_wanted(len(self.order), self.most))
        listed = roster(self.order, self.values, most, [*self.marked, *self.keep])
        pitch = min(free // slots, _FATTEST)
        top = box.top + TITLE_ROOM
        area = Box(box.left, top + key * KEY_LINE + self._head(width), box.width, slots * pitch)
        if not self.beside:
            if key:
                within = Box(box.left, top, width, key * KEY_LINE)
                answer_key(chart, within, self.figures, self.key == "numbered")
            write_notes(chart, box, area.bottom + self.foot, self._notes(width, most))
        return Placed(
            self, listed, area, columns, pitch, self._has_sizes(width) and not self.beside
        )
