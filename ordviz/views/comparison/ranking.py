"""The league table of latent means, and how far a skew of the scale can reshuffle it."""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ordviz.checks import number_within
from ordviz.core.arrays import Floats, Integers
from ordviz.core.effects.ranks import rank_ranges, skewed_ranks, skews_within
from ordviz.core.effects.skew import implied_skewness, mean_lift, skewed_mean
from ordviz.drawing.annotations import footnote, symbol_key
from ordviz.drawing.chart import MARGIN, Axis, Chart, number_axis
from ordviz.drawing.marks import Bar, Dots, Text
from ordviz.drawing.steps import round_step, step_above
from ordviz.drawing.text import number, text_width
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.model import Comparison
from ordviz.views.comparison.options import Groups, figures_of
from ordviz.views.comparison.roster import MOST_ROWS, RowList, roomy_ticks, roster, whole_width
from ordviz.views.comparison.stacks import (
    NO_FIGURES,
    answers_instead,
    assumed_spread,
    why_unplaced,
)
from ordviz.views.memory import remembered
from ordviz.views.scene import Options
from ordviz.views.wording import YARDSTICK, brief


class League(NamedTuple):
    """The groups that have latent figures, and what does not depend on the slider."""

    location: Floats
    scale: Floats
    typical_scale: float
    skews: tuple[float, float]  # the plausible ones
    unskewed: Integers
    best: Integers
    worst: Integers


@remembered
def _league(figures: GroupFigures, plausible: float) -> League:
    link, placed = figures.link, figures.placed
    location, scale = link.location_scale(figures["mean"][placed], figures["sd"][placed])
    typical = float(np.median(scale))
    skews = skews_within(link, typical, plausible)
    unskewed = skewed_ranks(link, location, scale, 0.0)
    ranges = rank_ranges(link, location, scale, skews)
    return League(location, scale, typical, skews, unskewed, *ranges)


def _checked_league(figures: GroupFigures, plausible: Any) -> League:
    return _league(figures, number_within("plausible", plausible, 0.1, 100))


def plausible_limit(model: Comparison, options: Options) -> float:
    """How far the skew goes each way: to a round number just past what is plausible."""
    figures, skew = (
        figures_of(model, options["groups"]),
        number_within("skew", options["skew"], -1e9, 1e9),
    )
    if figures.placed.sum() < 2:
        return 1.0
    limit = max(map(abs, (*_checked_league(figures, options["plausible"]).skews, skew)))
    return step_above(limit, round_step(limit / 5))


def ranking_chart(
    comparison: Comparison,
    width: int,
    *,
    groups: Groups,
    search: str,
    skew: float,
    plausible: float,
) -> Chart:
    """The league table of latent means, which reshuffles as the scale is skewed although no
    answer changes. A bar spans the ranks that a group can take under plausible skews.
    """
    figures, skew = figures_of(comparison, groups), number_within("skew", skew, -1e9, 1e9)
    if figures.placed.sum() < 2:
        return answers_instead(comparison, figures, width, search)
    league, link = _checked_league(figures, plausible), figures.link
    now = skewed_ranks(link, league.location, league.scale, skew)
    means = skewed_mean(link, league.location, league.scale, skew)
    infinite = int(np.isinf(mean_lift(link, league.scale, skew)).sum())
    best, worst = league.best, league.worst
    if league.skews[0] <= skew <= league.skews[1]:
        # With very many groups, the ranges can miss a rank that lasts for a moment.
        best, worst = np.minimum(best, now), np.maximum(worst, now)
    rank = np.full(len(figures), np.nan)
    rank[figures.placed] = now
    listed, count = roster(figures, -rank, search), len(now)
    places = np.cumsum(figures.placed) - 1
    # The sentences take their examples from the rows in view.
    seen = places[[at for at in listed.rows if figures.placed[at]]]
    seen = seen if len(seen) else np.arange(count)
    if skew:
        sentences = _moves(figures, league, seen, now, infinite, skew)
    else:
        sentences = _reach(figures, league, seen, plausible)
    chart = Chart(width, *sentences)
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
    figures: GroupFigures, league: League, seen: Integers, now: Integers, infinite: int, skew: float
) -> tuple[str, str]:
    skewness = float(implied_skewness(figures.link, np.array(league.typical_scale), skew))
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
