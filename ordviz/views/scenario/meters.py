"""Both win probabilities of a pair, as bars of wins, ties and losses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ordviz.core.effects.winning import win_tie_loss
from ordviz.drawing.chart import TITLE_ROOM, Box, Chart
from ordviz.drawing.layout import Part, between
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.drawing.text import number, percent, tell_apart
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.wording import called

_HEIGHT = 92


def wins_part(
    view: WhatIf[Any], below: Callable[[Chart, Box], None] | None = None, room_below: float = 0
) -> Part:
    """Both win probabilities, over whatever else the view says of the pair."""

    def draw(chart: Chart, box: Box) -> None:
        title = " over ".join(tell_apart(view.pair, box.width / 2 - 22, bold=True))
        area = chart.titled(box, title)
        _meters(chart, area, view.value, view.pair)
        if below:
            below(chart, area.inset(top=_HEIGHT))

    height = TITLE_ROOM + _HEIGHT + room_below
    return Part("wins", "Who wins", draw, between(height, height), 230, 0.8, controls=("pair",))


def _meters(chart: Chart, box: Box, scenario: Scenario, pair: Pair) -> None:
    """Each over a bar of wins, ties and losses."""
    a, b = (scenario.position(group) for group in pair)
    colors, shares = chart.hues, scenario.latent.probabilities
    latent = scenario.win_probability(*pair)
    win, tie, loss = map(float, win_tie_loss(shares[a], shares[b]))
    meters = [
        ("Latent win probability", latent, 0.0, 1 - latent),
        ("Observed win probability", win, tie, loss),
    ]
    for i, (name, wins, ties, losses) in enumerate(meters):
        y, chance = box.top + 9 + 38 * i, wins + ties / 2
        odds = chance / (1 - chance) if chance < 1 else np.inf
        tip = (
            f"{name} {number(chance, 4)}: win {percent(wins, 2)}, tie {percent(ties, 2)}, loss "
            f"{percent(losses, 2)}. Cliff's δ {number(2 * chance - 1, 3)}, win odds {number(odds)}."
        )
        chart.notes += [
            Text(box.left, y, name, align="left"),
            Text(box.right, y, percent(chance), size=18, align="right", bold=True),
        ]
        left = box.left
        for share, color in ((wins, colors[a]), (ties, "grid"), (losses, colors[b])):
            right = left + share * box.width
            chart.notes.append(Bar(left, right, y + 13, y + 22, color, tip=tip))
            left = right
        chart.notes.append(Line(box.left + box.width / 2, [y + 11, y + 24], "ink", 1.5))
    split = f"win {percent(win)}, tie {percent(tie)} (as half), loss {percent(loss)}"
    chart.write(split, Box(box.left, box.top + 72, box.width, 18), size=13, color="muted")


def win_sentence(scenario: Scenario, pair: Pair, unit: str) -> str:
    """The latent win probability in plain words."""
    chance = percent(scenario.win_probability(*pair))
    first, second = called(pair, as_people=True)
    unit = unit if unit == "person" else f"latent {unit}"
    return f"A random {unit} from {first} is above one from {second} {chance} of the time."
