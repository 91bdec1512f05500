from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from ordviz.drawing.marks import Bar, Line, Text
from ordviz.views.opening import open_view
from tests.views.contract import (
    ALIKE,
    LONG,
    TRICKY,
    assert_code_rebuilds,
    assert_shows_as_typed,
    check_view,
    still,
)
from tests.views.geometry import LAPTOP, assert_fits, marks, section, words


def arthritis(**options):
    trial = ov.dataset("arthritis")
    return ov.paired(trial[trial.month == 5], "baseline", "score", **options)


def drawn(labels, names=("before", "after"), n=400, **options):
    random = np.random.default_rng(len(labels))
    first = random.integers(len(labels), size=n)
    second = np.clip(first + random.integers(-1, 3, n), 0, len(labels) - 1)
    rows = {name: [labels[k] for k in at] for name, at in zip(names, (first, second), strict=True)}
    rows |= {"w": random.uniform(0.2, 3, n), "school": np.arange(n) % 20}
    return ov.paired(pd.DataFrame(rows), *names, order=labels, **options)


def table(rows):
    return ov.Paired.from_counts(pd.DataFrame(rows))


MODELS = {
    "arthritis": arthritis,
    "long labels": lambda: drawn([*LONG, "非常に幸せです"], LONG[:2]),
    "nearly alike": lambda: drawn(ALIKE, ALIKE[3:]),
    "two answers": lambda: drawn(["no", "yes"]),
    "eleven answers": lambda: drawn(list(range(11))),
    "a hundred answers": lambda: drawn(list(range(101))),
    "a survey": lambda: drawn(list("ABCD"), weights="w", cluster="school"),
    "nobody moved": lambda: table([[0, 0, 0], [0, 9, 0], [0, 0, 0]]),
    "millions, all up": lambda: table([[0, 4_000_000], [0, 0]]),
}


@pytest.mark.parametrize("model", MODELS)
def test_the_contract(model):
    check_view(MODELS[model](), "moves")
    assert_fits(open_view(MODELS[model]()).chart(LAPTOP))


def test_labels_show_as_typed():
    assert_shows_as_typed(drawn([TRICKY[0], "b"], TRICKY[1:]), "moves", TRICKY)


def test_it_gives_the_known_figures():
    """142, 104 and 47 of 293; a win probability of 0.63016 with a paired error of 0.0171."""
    chart = open_view(arthritis()).chart()
    assert chart.headline == "48.5% went up, 35.5% stayed the same and 16.0% went down."
    assert "293 pairs" in chart.detail and "63.0%" in words(chart, "intervals")
    lines = marks(section(chart, "intervals").panels[0], Line)
    paired, ignored = (np.ptp(line.x) for line in lines if line.tip)
    assert paired == pytest.approx(2 * 1.96 * 0.0171, rel=0.01)
    assert ignored > 1.2 * paired


def test_each_tile_has_the_place_area_and_hue_of_its_move():
    counts = [[4, 16, 0], [1, 8, 2], [0, 0, 9]]
    grid = section(open_view(table(counts)).chart(), "moves").panels[0]
    tiles = {
        (round(bar.y0 / 2 + bar.y1 / 2), round(bar.x0 / 2 + bar.x1 / 2)): bar
        for bar in marks(grid, Bar)
        if bar.color != "none"
    }
    unit = (tiles[1, 0].x1 - tiles[1, 0].x0) ** 2
    assert len(tiles) == 6
    for (row, column), tile in tiles.items():
        assert (tile.x1 - tile.x0) * (tile.y1 - tile.y0) == pytest.approx(
            counts[row][column] * unit
        )
    assert [tiles[at].color for at in ((0, 1), (1, 1), (1, 0))] == ["blue", "muted", "red"]


@pytest.mark.parametrize(
    ("cells", "written"),
    [
        ("counts", ["1", "3", "4"]),
        ("shares", ["12%", "38%", "50%"]),
        ("rows", ["25%", "75%", "100%"]),
    ],
)
def test_what_the_cells_say(cells, written):
    chart = open_view(table([[1, 3], [0, 4]]), cells=cells).chart()
    assert [text.text for text in marks(section(chart, "moves").panels[0], Text)] == written


def test_sentences_speak_only_of_what_is_shown():
    said = words(open_view(arthritis(), show="answers").chart())
    assert "48.5%" not in said and "63.0%" not in said


def test_other_pairs_keep_the_choices_and_the_pin(tmp_path):
    with closing(ov.explore(arthritis())) as explorer:
        explorer.move("level", 0.8)
        explorer.pin()
        trial = ov.dataset("arthritis")
        explorer.value = ov.paired(trial[trial.month == 1], "baseline", "score")
        assert explorer.options["level"] == 0.8 and "Pinned: 48.5% went up" in still(explorer)
        assert_code_rebuilds(explorer)
        assert "Who moved where" in explorer.save_html(tmp_path / "pairs.html").read_text("utf-8")


@pytest.mark.parametrize("size", [(6.5, 4.5), (3.3, 9)])
def test_a_figure(size):
    figure = ov.plot(arthritis(), size=size, title="Month 5", colors={"up": "teal", 1: "black"})
    assert tuple(figure.get_size_inches()) == size


@pytest.mark.parametrize("options", [{"cells": "percent"}, {"level": 95}, {"show": "grid"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(ov.DataError, match=next(iter(options))):
        ov.plot(arthritis(), **options)
