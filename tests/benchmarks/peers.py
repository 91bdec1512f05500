"""The main explorer's three panels and readouts, built the usual way on other widget stacks."""

import ipywidgets as widgets
import numpy as np

from ordviz.drawing.theme import category_colors
from ordviz.views.scenario.presets import DEFAULT
from ordviz.views.scenario.rows import curves

WINDOW, COLORS = (-80, 100), list(category_colors(4))


def scene(mean):
    """The eight filled slices that both curve panels show, the bars, and the readout."""
    scenario = DEFAULT.replace(means={"Blue": mean})
    slices = []
    for row, curve in enumerate(curves(scenario, WINDOW)):
        edges = [0, *curve.cuts, len(curve.x) - 1]
        for k in range(4):
            x = np.linspace(curve.x[edges[k]], curve.x[edges[k + 1]], 16)
            y = 1 - row + 30 * np.interp(x, curve.x, curve.density)
            slices.append([[x[0], *x, x[-1]], [1 - row, *y, 1 - row]])
    chance = scenario.win_probability("Blue", "Red")
    return np.array(slices), scenario.latent.probabilities, f"mean {mean}: wins {chance:.1%}"


def mean_slider():
    return widgets.IntSlider(10, min=-80, max=100, _dom_classes=["ordviz-for-means-1"])


def on_bqplot():
    import bqplot as bq

    def figure(kind, x_scale, y_top, **look):
        scales = {"x": x_scale, "y": bq.LinearScale(min=0, max=y_top)}
        mark, size = kind(scales=scales, **look), {"width": "300px", "height": "330px"}
        margin = dict.fromkeys(["top", "left", "right", "bottom"], 25)
        axes = [bq.Axis(scale=x_scale)]
        return bq.Figure(marks=[mark], axes=axes, layout=size, fig_margin=margin)

    look = {"colors": COLORS, "fill": "inside", "fill_colors": COLORS * 2}
    latent, skewed = (figure(bq.Lines, bq.LinearScale(min=-80, max=100), 2, **look) for _ in "ab")
    bars = figure(bq.Bars, bq.OrdinalScale(), 1, x=[1, 2, 3, 4], y=[[0] * 4] * 2, type="grouped")
    slider, readout = mean_slider(), widgets.HTML(_dom_classes=["peer-picture"])

    def update(_=None):
        slices, shares, words = scene(slider.value)
        for (mark,) in (latent.marks, skewed.marks):
            with mark.hold_sync():
                mark.x, mark.y = slices[:, 0].copy(), slices[:, 1].copy()
        bars.marks[0].y = shares
        readout.value = words  # last, so its arrival means that the marks have come too

    slider.observe(update, "value")
    update()
    return widgets.VBox([slider, widgets.HBox([latent, bars, skewed]), readout])


def on_interact():
    import matplotlib.pyplot as plt

    def draw(mean):
        slices, shares, words = scene(mean)
        figure, (latent, bars, skewed) = plt.subplots(1, 3, figsize=(9, 3.3))
        for ax in (latent, skewed):
            for (x, y), color in zip(slices, COLORS * 2, strict=True):
                ax.fill(x, y, color)
            ax.set(xlim=WINDOW, yticks=[])
        for row in (0, 1):
            bars.bar(np.arange(4) + 0.4 * row, shares[row], 0.4)
        figure.suptitle(words)
        plt.show()

    box = widgets.interactive(draw, mean=mean_slider())
    box.out.add_class("peer-picture")
    return box
