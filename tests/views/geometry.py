"""Reading a chart as a viewer would: what it says, and whether any of it collides."""

import re
from itertools import combinations

from ordviz.drawing import svg
from ordviz.drawing.text import text_width


def marks(panel, kind):
    return [mark for mark in panel.marks if isinstance(mark, kind)]


def words(chart):
    """All the text in the picture, as one string."""
    return " ".join(text for tag, _, text in svg.nodes(chart) if tag == "text")


def text_boxes(chart):
    """(text, left, top, right, bottom) for each line of text."""
    for tag, attributes, text in svg.nodes(chart):
        if tag != "text" or not text:
            continue
        style = attributes["style"]
        size = float(re.search(r"font-size:([\d.]+)", style)[1])
        width = text_width(text, size, "bold" in style)
        x, y = float(attributes["x"]), float(attributes["y"]) - 0.35 * size
        before = {"start": 0, "middle": 0.5, "end": 1}[re.search(r"anchor:(\w+)", style)[1]] * width
        if "transform" in attributes:
            yield text, x - 0.45 * size, y + before - width, x + 0.45 * size, y + before
        else:
            yield text, x - before, y - 0.45 * size, x - before + width, y + 0.45 * size


def assert_tidy(chart):
    """No text touches other text, leaves the page, or shows a raw NaN."""
    boxes = list(text_boxes(chart))
    for text, left, top, right, bottom in boxes:
        assert min(left, top) >= -1, f"{text!r} leaves the page"
        assert right <= chart.width + 1 and bottom <= chart.height + 1, f"{text!r} leaves the page"
        assert not re.search(r"\b(nan|inf)\b", text), text
    for a, b in combinations(boxes, 2):
        across, down = min(a[3], b[3]) - max(a[1], b[1]), min(a[4], b[4]) - max(a[2], b[2])
        assert across < 1 or down < 1, f"{a[0]!r} overlaps {b[0]!r}"
    for _, attributes, _ in svg.nodes(chart):
        assert not re.search("nan|inf", attributes.get("d", "")), attributes
