"""Frames: all that the browser needs to show one state, and their form on the wire."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from ordviz.drawing import svg
from ordviz.views.controls import Control, Slider
from ordviz.views.view import View

Frame = dict[str, Any]

_LISTS = "nodes", "handles", "controls", "code"


def draw_frame(view: View[Any], controls: Sequence[Control], width: int) -> Frame:
    """The picture, and its controls as they stand at that moment."""
    chart = view.chart(width)
    steps = {control.key: control.step for control in controls if isinstance(control, Slider)}
    return {
        "view": view.name,
        "size": [chart.width, round(chart.height)],
        "sentence": f"{chart.headline} {chart.detail}",
        "nodes": svg.nodes(chart),
        "handles": [
            handle | {"gain": float(f"{handle['gain'] / steps[handle['control']]:.5g}")}
            for handle in svg.handles(chart)
            if handle["control"] in steps
        ],
        "controls": [control.describe() for control in controls],
        "remarks": view.remarks,
        "edited": view.edited,
    }


def pack(frames: Sequence[Frame], level: int = 3, **about: Any) -> bytes:
    """Compressed JSON, with 0 for each entry that is the same as in the frame before."""
    slim = []
    for before, frame in zip([{}, *frames], frames, strict=False):
        slim.append(
            frame | {n: _changes(frame[n], before.get(n, ())) for n in _LISTS if n in frame}
        )
    text = json.dumps(about | {"frames": slim}, separators=(",", ":"), check_circular=False)
    return zlib.compress(text.encode(), level)


def _changes(entries: list[Any], before: Sequence[Any]) -> list[Any]:
    changed = [0 if new == old else new for new, old in zip(entries, before, strict=False)]
    return changed + entries[len(changed) :]
