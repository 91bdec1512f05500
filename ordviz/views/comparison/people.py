"""The people behind a chart: their groups' names and sizes, and who was left out."""

from collections.abc import Sequence

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.drawing.text import tell_apart, text_width
from ordviz.models.comparison.pairs import FEWEST_TO_JUDGE
from ordviz.models.roll import Roll
from ordviz.views.memory import remembered
from ordviz.views.wording import called

_FEWEST_TO_LEAD = 100  # a share of fewer can be out by over 10 points
_MOST_LISTED = 5
_LONGEST_LISTED = 9  # ems of a name
_LONGEST_DETAIL = 190  # letters


@remembered
def widest_name(figures: Roll) -> float:
    """In ems. Of all groups, not only those shown, so that panels hold still as rows change."""
    return max(text_width(name, 1, True) for name in figures.names)


@remembered
def short_names(figures: Roll, width: float, size: float) -> Sequence[str]:
    """Every group's name within a width, even in bold, and no two alike."""
    if widest_name(figures) * size <= width:
        return [" ".join(name.split()) for name in figures.names]
    return _without_stubs(tell_apart(tuple(figures.names), width, size, True), figures.names)


def _without_stubs(cut: Sequence[str], whole: Sequence[str]) -> Sequence[str]:
    """Of a part that names share, keep its first word or none, if they then still differ."""
    firsts = {at: whole[at].split()[0] for at, x in enumerate(cut) if "… " in x and x != whole[at]}
    has_words = all(cut[at].startswith(word) for at, word in firsts.items())
    tidy = list(cut)
    for at, word in firsts.items():
        if not cut[at].endswith(f" ({at + 1})"):
            tidy[at] = f"{word * has_words}… {cut[at].partition('… ')[2]}"
    return tidy if len(set(tidy)) == len(tidy) else cut


@remembered
def spoken(figures: Roll) -> Sequence[str]:
    """Every group's name for a sentence."""
    names = [figures.called(at) for at in range(len(figures))]
    return _without_stubs(called(names), names) if widest_name(figures) > 5 else names


def name_within(figures: Roll, at: int, width: float) -> str:
    """A group's name for a title."""
    name = figures.called(at)
    return name if text_width(name, 14, True) <= width else short_names(figures, width, 14)[at]


def as_many_as_fit(*sentences: str) -> str:
    """A detail of whole sentences: the first, and those after it that the header has room for."""
    first, *rest = filter(None, (*sentences, " "))
    for sentence in rest:
        first += f" {sentence}" * (len(first) + len(sentence) < _LONGEST_DETAIL)
    return first.strip()


def judged(figures: Roll, column: str) -> Floats:
    """A column, with NaN for the groups that are too small for a sentence to be about them."""
    return np.where(figures.is_judged, figures[column], np.nan)


def set_aside(figures: Roll) -> str:
    """What opens the detail under a headline that has passed some groups over."""
    least = figures.design.count(FEWEST_TO_JUDGE)
    return "" if figures.is_judged.all() else f"Groups of under {least} are set aside. "


def may_be_luck(figures: Roll, at: int, column: str = "") -> bool:
    """Whether a group is small, and no interval of this column puts it clear of all the rest."""
    if figures["n"][at] >= _FEWEST_TO_LEAD:
        return False
    if column not in ("mean", "sd"):
        return True
    rivals = np.delete(np.fmax(figures[f"{column}_upper"], figures[column]), at)
    return not figures[f"{column}_lower"][at] > np.fmax.reduce(rivals)


def on_only(figures: Roll, at: int) -> str:
    """What follows the claim that such a group leads."""
    return f"on only {figures.design.count(figures['n'][at])}"


@remembered
def size_labels(figures: Roll, with_left_out: bool) -> tuple[Sequence[str], float]:
    """Each group's size for a column of them, and that column's width in ems."""
    labels = [
        f"{n:,.0f} ({lost:,} left out)" if lost and with_left_out else f"{n:,.0f}"
        for n, lost in zip(figures["n"].tolist(), figures.left_out.tolist(), strict=True)
    ]
    return labels, text_width(max(labels, key=len), 1)


def who(figures: Roll, at: int) -> str:
    """A group's whole name and its size, for a tooltip."""
    people, lost = figures["n"][at], figures.left_out[at]
    missed = f"; {lost:,} of {people + lost:,.0f} left out" if lost else ""
    return f"{figures.names[at]} ({figures.design.count(people)}{missed})"


@remembered
def sizes_note(figures: Roll, rows: tuple[int, ...] = ()) -> str:
    """The size of each of these groups, or of all; or their range, if they are many."""
    sizes, among = figures["n"], rows or range(len(figures))
    if len(among) > 1 and np.ptp(sizes[list(among)]) == 0:
        return f"Each group has {figures.design.count(sizes[among[0]])}."
    if not rows and (len(among) > _MOST_LISTED or widest_name(figures) > _LONGEST_LISTED):
        return f"Groups have {sizes.min():,.0f} to {figures.design.count(sizes.max())}."
    each = ", ".join(f"{sizes[at]:,.0f} in {spoken(figures)[at]}" for at in among)
    return f"{figures.design.units.capitalize()}: {each}."


def sizes_down(figures: Roll, rows: Sequence[int]) -> str:
    """The sizes of a short list's groups in its own order, or else as `sizes_note`."""
    sizes = figures["n"][list(rows)]
    if len(rows) > _MOST_LISTED or (len(rows) == len(figures) and np.ptp(sizes) == 0):
        return sizes_note(figures)
    each = "; ".join(f"{n:,.0f}" for n in sizes)
    return f"{figures.design.units.capitalize()}, from the top: {each}."


@remembered
def left_out_note(figures: Roll, rows: tuple[int, ...] = ()) -> str:
    """How many each of these groups lost, or each of all, the largest share first."""
    lost, asked = figures.left_out, figures.left_out + figures["n"]
    order = np.argsort(-lost / asked, kind="stable")
    losers = [at for at in order[lost[order] > 0].tolist() if not rows or at in rows]
    named = losers if len(losers) <= _MOST_LISTED else losers[:2]
    parts = [f"{lost[at]:,} of {asked[at]:,.0f} in {spoken(figures)[at]}" for at in named]
    if others := losers[len(named) :]:
        parts.append(f"{lost[others].sum():,} in {len(others):,} other groups")
    if not rows:
        emptied = figures.emptied
        if len(emptied) > 2:
            parts.append(f"all {sum(emptied.values()):,} in {len(emptied):,} groups not shown")
        else:
            names = zip(called(list(emptied)), emptied.values(), strict=True)
            parts += [f"{count:,} of {count:,} in {name}" for name, count in names]
        parts += [f"{figures.ungrouped:,} with no group"] * bool(figures.ungrouped)
    return f"Left out: {', '.join(parts)}." if parts else ""
