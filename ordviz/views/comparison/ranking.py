"""The league table of latent means, and how far a skew of the scale can reshuffle it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ordviz.checks import above_zero, number_within
from ordviz.core.arrays import Floats, Integers
from ordviz.core.effects.skew import INCOME_SKEWNESS
from ordviz.drawing.annotations import footnote, symbol_key
from ordviz.drawing.chart import MARGIN, Axis, Chart, Room, number_axis
from ordviz.drawing.marks import Bar, Dots, Text
from ordviz.drawing.steps import round_step, step_above
from ordviz.drawing.text import number, text_width
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.league import League, Standings, league_of
from ordviz.views.comparison.listing import Listing
from ordviz.views.comparison.roster import MOST_ROWS, RowList, roomy_ticks, roster, whole_width
from ordviz.views.comparison.stacks import (
    NO_FIGURES,
    answers_instead,
    assumed_spread,
    why_unplaced,
)
from ordviz.views.controls import Choice, Control
from ordviz.views.memory import remembered
from ordviz.views.scenario.controls import skew_slider
from ordviz.views.state import WHAT_IF, State
from ordviz.views.wording import YARDSTICK, brief

_league = remembered(league_of)


@dataclass(frozen=True)
class RankingOptions:
    plausible: float = INCOME_SKEWNESS
    skew_limit: float | None = None

    def __post_init__(self) -> None:
        number_within("plausible", self.plausible, 0.1, 100)
        if self.skew_limit is not None:
            above_zero("skew_limit", self.skew_limit)


class Ranking(Listing[RankingOptions]):
    """The league table of latent means, which reshuffles as the scale is skewed although no
    answer changes. A bar spans the ranks that a group can take under plausible skews.
    """

    name, title, own = "ranking", "The league table", RankingOptions
    shared = (*Listing.shared, "skew")
    contextual = ("skew_limit",)

    @property
    def context(self) -> Hashable:
        return self.state.question

    @property
    def skew(self) -> float:
        """The same skew as in the what-if views, since it is of the same latent scale."""
        return self.state.edits_for(WHAT_IF).skew or 0.0

    @cached_property
    def skew_limit(self) -> float:
        """By default, a round number just past what is plausible."""
        limit = self.options.skew_limit or 1.0
        if self.options.skew_limit is None and self.figures.placed.sum() >= 2:
            limit = _rounded_up(max(map(abs, _league(self.figures, self.options.plausible).skews)))
        return limit if abs(self.skew) <= limit else _rounded_up(abs(self.skew))

    def take(self, option: str, value: Any) -> State:
        if option == "skew":
            return self.state.edited(WHAT_IF, skew=number_within(option, value, -1e9, 1e9))
        return super().take(option, value)

    def reset(self, home: State) -> State:
        return super().reset(home).edited(WHAT_IF, skew=home.edits_for(WHAT_IF).skew)

    def draw(self, room: Room) -> Chart:
        comparison, figures, search = self.comparison, self.figures, self.search
        skew, plausible = self.skew, self.options.plausible
        if figures.placed.sum() < 2:
            return answers_instead(comparison, figures, room, search)
        league = _league(figures, plausible)
        now, means, best, worst, *_ = standing = league.at(skew)
        rank = np.full(len(figures), np.nan)
        rank[figures.placed] = now
        listed, count = roster(figures, -rank, search), len(now)
        places = np.cumsum(figures.placed) - 1
        # The sentences take their examples from the rows in view.
        seen = places[[at for at in listed.rows if figures.placed[at]]]
        seen = seen if len(seen) else np.arange(count)
        if skew:
            sentences = _moves(figures, league, seen, standing)
        else:
            sentences = _reach(figures, league, seen, plausible)
        chart = Chart(room, *sentences)
        _key(chart)
        digits, area = text_width(f"{count:,}", 15) + 4, whole_width(chart, chart.top + 24)
        axis = partial(_rank_axis, count)
        rows = RowList(chart, figures, listed, area, axis, before=digits + 14, after=digits + 14)
        rows.rule()
        half, radius = 0.3 if rows.pitch < 30 else 0.2, min(rows.pitch / 4.5, 6)
        standings = np.column_stack([now, league.unskewed, best, worst])
        xs = _along(standings + np.array([0, 0, -0.4, 0.4]), count)
        dots: dict[int, list[list[float]]] = {id(panel): [] for panel in rows.panels}
        for row in rows:
            if not figures.placed[row.group]:
                rows.write_within(row, NO_FIGURES)
                continue
            at = places[row.group]
            (here, was, first, last), x = standings[at].tolist(), xs[at].tolist()
            span = Bar(x[2], x[3], row.y - half, row.y + half, "blue", opacity=0.4, scaffold=True)
            row.panel.add(span)
            dots[id(row.panel)].append([row.y, *x[:2]])
            rows.write_before(row, _ordinal(here))
            move = f"▲{was - here:,}" if here < was else f"▼{here - was:,}" if here > was else ""
            rows.write_after(row, move, 4, "blue" if here < was else "red", "left")
            tip = (
                f"{figures.names[row.group]}: rank {here:,}, mean {number(means[at], 4)}\n"
                f"With no skew: rank {was:,}\nUnder plausible skews: {first:,} to {last:,}"
            )
            rows.cover(row, tip)
        for panel in rows.panels:
            y, now_x, was_x = np.reshape(dots[id(panel)], (-1, 3)).T
            panel.add(
                Dots(was_x, y, "muted", radius - 0.6, hollow=True, scaffold=True),
                Dots(now_x, y, "ink", radius),
            )
        footnote(chart, listed.note, assumed_spread(comparison), why_unplaced(comparison, figures))
        return chart

    def offer(self) -> list[Control]:
        def skewed(skew: float) -> State:
            return self.with_options(skew_limit=self.skew_limit).edited(WHAT_IF, skew=skew)

        def bounded(plausible: float) -> State:
            return self.with_options(plausible=plausible, skew_limit=None)

        plausible = self.options.plausible
        bounds = {f"within ±{x:g}": x for x in sorted({0.5, 1.0, 2.0, 4.0, plausible})}
        return [
            skew_slider(self.skew, skewed, self.skew_limit),
            Choice("plausible", "Plausible skewness", plausible, bounded, bounds),
            *self.search_box(),
            *self.spreads_choice(),
        ]


def _rounded_up(limit: float) -> float:
    return step_above(limit, round_step(limit / 5))


def _along(rank: Any, count: int) -> Floats:
    """Where a rank lies on its axis. A long table shows only its ends, so those are stretched."""
    return np.asarray(
        rank if count <= MOST_ROWS else np.log((rank + 2) / (count + 3 - rank)), float
    )


@lru_cache(maxsize=32)
def _rank_axis(count: int, width: float) -> Axis:
    if count <= MOST_ROWS:
        rounded = number_axis(1, count, most=int(np.clip(width / 32, 3, 11))).ticks
        ranks = [
            1,
            *(int(at) for at, _ in rounded if at % 1 == 0 and (at - 1) * width > 20 * count),
        ]
    else:
        powers = [10**power for power in range(1, 6) if 10**power < count / 4]
        ranks = [1, count, int(round_step(count / 2)), *powers]
    low, high = _along(np.array([0.5, count + 0.5]), count).tolist()
    pad = 3 * (high - low) / width
    wanted = [(float(_along(rank, count)), f"{rank:,}") for rank in ranks]
    ticks = roomy_ticks(wanted, width / (high - low))
    title = "Rank" if count <= MOST_ROWS else "Rank (ends stretched)"
    return Axis(low - pad, high + pad, ticks, title, grid=True)


def _key(chart: Chart) -> None:
    y, symbols = (
        chart.top + 8,
        {"now": Dots(0, 0), "no skew": Dots(0, 0, "muted", 3.4, hollow=True)},
    )
    chart.notes += [
        Bar(MARGIN, MARGIN + 24, y - 5, y + 5, "blue", opacity=0.35),
        Text(MARGIN + 30, y, "ranks under plausible skews", "muted", 13, "left"),
    ]
    symbol_key(chart, MARGIN + 350, y, list(symbols.items()))


def _ordinal(rank: int) -> str:
    suffix = (
        "th" if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    )
    return f"{rank:,}{suffix}"


def _name(figures: GroupFigures, place: int) -> str:
    return brief(figures.called(np.flatnonzero(figures.placed)[place]))


def _reach(
    figures: GroupFigures, league: League, seen: Integers, plausible: float
) -> tuple[str, str]:
    widest = seen[(league.worst - league.best)[seen].argmax()]
    name, best, worst = _name(figures, widest), int(league.best[widest]), int(league.worst[widest])
    detail = (
        "Groups are ranked by latent mean. A skew counts as plausible if it gives a group of "
        f"typical spread a skewness within ±{plausible:g}; {YARDSTICK}."
    )
    if best == worst:
        whom = "any group's rank" if len(seen) == len(league.best) else "any rank shown here"
        return f"No plausible skew changes {whom}.", detail
    if worst == best + 1:
        return f"Skew alone can rank {name} {_ordinal(best)} or {_ordinal(worst)}.", detail
    ends = f"as high as {_ordinal(best)} or as low as {_ordinal(worst)}"
    return f"Skew alone can rank {name} {ends}.", detail


def _moves(
    figures: GroupFigures, league: League, seen: Integers, standing: Standings
) -> tuple[str, str]:
    now, *_, infinite, skewness = standing
    detail = f"A group of typical spread now has a skewness of {number(skewness, 1)}; {YARDSTICK}."
    if infinite:
        have = "group has an infinite mean" if infinite == 1 else "groups tie with infinite means"
        detail += f" {infinite:,} {have}."
    gains = league.unskewed - now
    if not (moved := np.count_nonzero(gains)):
        return "This skew leaves every group's rank as it was.", detail
    if gains[mover := seen[abs(gains[seen]).argmax()]]:
        was, is_now = _ordinal(int(league.unskewed[mover])), _ordinal(int(now[mover]))
        verb = "rises" if gains[mover] > 0 else "falls"
        detail = f"{_name(figures, mover)} {verb} from {was} to {is_now}. {detail}"
    change = "changes" if moved == 1 else "change"
    return f"{moved:,} of {len(now):,} groups {change} rank, though not one answer changes.", detail
