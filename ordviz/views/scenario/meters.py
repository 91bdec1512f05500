"""Both win probabilities of a pair, as bars of wins, ties and losses."""

import numpy as np

from ordviz.core.effects.winning import win_tie_loss
from ordviz.drawing.chart import Box, Chart
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.drawing.text import number, percent, shorten
from ordviz.models.scenario import Scenario
from ordviz.views.checks import Pair
from ordviz.views.wording import people_of

WINS_HEIGHT = 95


def win_meters(chart: Chart, box: Box, scenario: Scenario, pair: Pair) -> None:
    """Both win probabilities, each over a bar of wins, ties and losses. The title goes above."""
    a, b = (scenario.position(group) for group in pair)
    colors, shares = chart.hues, scenario.latent.probabilities
    names = [shorten(group, box.width / 2 - 22, bold=True) for group in pair]
    chart.title(" over ".join(names), box.left, box.top - 14, box.width)
    latent = scenario.win_probability(*pair)
    win, tie, loss = map(float, win_tie_loss(shares[a], shares[b]))
    meters = [
        ("Latent win probability", latent, 0.0, 1 - latent),
        ("Observed win probability", win, tie, loss),
    ]
    for i, (name, wins, ties, losses) in enumerate(meters):
        y, chance = box.top + 9 + 39 * i, wins + ties / 2
        odds = chance / (1 - chance) if chance < 1 else np.inf
        tip = (
            f"{name} {number(chance, 4)}: win {percent(wins, 2)}, tie {percent(ties, 2)}, loss "
            f"{percent(losses, 2)}. Cliff's δ {number(2 * chance - 1, 3)}, win odds {number(odds)}."
        )
        chart.notes += [
            Text(box.left, y, name, align="left"),
            Text(box.right, y, percent(chance, 1), size=18, align="right", bold=True),
        ]
        left = box.left
        for share, color in ((wins, colors[a]), (ties, "grid"), (losses, colors[b])):
            right = left + share * box.width
            chart.notes.append(Bar(left, right, y + 13, y + 22, color, tip=tip))
            left = right
        chart.notes.append(Line(box.left + box.width / 2, [y + 11, y + 24], "ink", 1.5))
    split = f"win {percent(win)}, tie {percent(tie)} (counts half), loss {percent(loss)}"
    chart.write(split, Box(box.left, box.top + 73, box.width, 18), size=13, color="muted")


def win_sentence(scenario: Scenario, pair: Pair) -> str:
    """The latent win probability in plain words."""
    chance = percent(scenario.win_probability(*pair))
    first, second = map(people_of, pair)
    return f"A random person from {first} is above one from {second} {chance} of the time."
