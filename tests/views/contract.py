"""What every view owes its users, whatever it draws."""

from contextlib import closing
from io import BytesIO
from xml.etree import ElementTree

from matplotlib.text import Text

import ordviz as ov
from ordviz.drawing import svg
from ordviz.drawing.chart import NARROW, WIDE
from ordviz.views.controls import Button, Choice, Slider
from ordviz.views.offered import controls_of
from ordviz.views.scene import Scene
from tests.views.geometry import assert_tidy, words

# Markup, mathtext and quotes, short enough that no view needs to cut them.
TRICKY = ["<b>x", "$x$", "a\"'&"]
LONG = [
    "People who would rather not say where they live",
    "Κάτοικοι της Θεσσαλονίκης και των περιχώρων",
    "Жители северных районов",
]


def check_view(model, view, **options):
    """Tidy at both widths in every state one control away, steady in a drag, and reproducible."""
    scene = Scene.open(model, view, **options)
    for width in (WIDE, NARROW):
        opening = scene.chart(width)
        assert_tidy(opening)
        for control in controls_of(scene):
            for moved in _one_move_away(scene, control):
                chart = moved.chart(width)
                assert_tidy(chart)
                if isinstance(control, Slider):
                    assert _frame_of(chart) == _frame_of(opening), f"{control.key} shifts the axes"
    for slider in (c for c in controls_of(scene) if isinstance(c, Slider)):
        first, last = slider.limits(scene)
        direct, detour = slider.moved(scene, last), slider.moved(slider.moved(scene, first), last)
        assert svg.nodes(direct.chart()) == svg.nodes(detour.chart()), f"{slider.key} has a memory"
    with closing(ov.explore(model, view, **options)) as explorer:
        explorer.pin()
        for control in controls_of(scene):
            if isinstance(control, Slider):
                explorer.controls[control.key].value += 1
                assert not explorer.error
        assert_tidy(explorer.scene.chart())
        assert_code_rebuilds(explorer)


def assert_code_rebuilds(explorer):
    namespace = {}
    exec(explorer.code(), namespace)
    with closing(namespace["e"]) as rebuilt:
        assert still(rebuilt) == still(explorer)


def still(explorer):
    """The picture that a viewer with no kernel sees."""
    return explorer._repr_mimebundle_()["image/svg+xml"]


def assert_shows_as_typed(model, view, labels, **options):
    """Both painters show each label letter for letter."""
    chart = Scene.open(model, view, **options).chart()
    in_svg = " ".join(ElementTree.fromstring(svg.document(chart)).itertext())
    figure = ov.plot(model, view, **options)
    figure.savefig(BytesIO(), dpi=40)
    for label in labels:
        assert label in words(chart) and label in in_svg
        showing = [text for text in figure.findobj(Text) if label in text.get_text()]
        assert showing and not any(text.get_parse_math() for text in showing)


def _one_move_away(scene, control):
    if isinstance(control, Slider | Choice):
        first, last = control.limits(scene)
        stride = max((last - first) // (3 if last - first > 12 else 12), 1)
        positions = {*range(first, last, stride), last} - {control.position(scene)}
        return [control.moved(scene, position) for position in positions]
    return [control.moved(scene, None)] if isinstance(control, Button) else []


def _frame_of(chart):
    return chart.height, [(p.box, p.x.start, p.x.end, p.y.start, p.y.end) for p in chart.panels]
