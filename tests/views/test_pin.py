from contextlib import closing

import numpy as np
import pytest

import ordviz as ov
from ordviz.drawing.marks import Bar, Line
from tests.views.geometry import ROOMS


@pytest.mark.parametrize("room", ROOMS)
def test_a_pin_is_drawn_in_the_boxes_that_it_lies_on(room):
    """Its own picture has no table of changes, so would have more room for the rest."""
    with closing(ov.explore()) as explorer:
        explorer.pin()
        explorer.move("sds-0", 6)
        bars = explorer.shown.chart(room).sections[1].panels[0].marks
    tops = [min(mark.y) for mark in bars if isinstance(mark, Line) and mark.dashed]
    blue = [mark.y1 for mark in bars if isinstance(mark, Bar) and mark.tip.startswith("Blue")]
    assert len(blue) == 4 and all(np.isclose(tops, top).any() for top in blue)
