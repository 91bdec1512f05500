"""Frames: all that the browser needs to show one scene, and their form on the wire."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from ordviz.drawing import svg
from ordviz.views.controls import Button, Choice, Control, Slider
from ordviz.views.scene import Scene

Frame = dict[str, Any]


class Shown:
    """A scene with its controls, their positions and its frame, all made before any is shown."""

    def __init__(self, scene: Scene, controls: Sequence[Control], width: int) -> None:
        self.scene, self.width = scene, width
        self.controls = {control.key: control for control in controls}
        self.positions = {
            c.key: c.position(scene) for c in controls if isinstance(c, Slider | Choice)
        }
        self.frame = draw_frame(scene, controls, width)


def draw_frame(scene: Scene, controls: Sequence[Control], width: int) -> Frame:
    """The picture, with the labels and limits that its controls have at that moment."""
    chart = scene.chart(width)
    sliders = {c.key: c for c in controls if isinstance(c, Slider)}
    return {
        "size": [chart.width, round(chart.height)],
        "sentence": f"{chart.headline} {chart.detail}",
        "nodes": svg.nodes(chart),
        "handles": [
            handle | {"gain": float(f"{handle['gain'] / sliders[handle['control']].step:.5g}")}
            for handle in svg.handles(chart)
            if handle["control"] in sliders
        ],
        "labels": {c.key: c.label(scene) for c in controls if not isinstance(c, Button)},
        "limits": {key: slider.limits(scene) for key, slider in sliders.items()},
    }


def pack(frames: Sequence[Frame], level: int = 3, **about: Any) -> bytes:
    """Compressed JSON, in which a node that is the same as in the frame before is written as 0."""
    slim = []
    before: list[svg.Node] = []
    for frame in frames:
        nodes = frame["nodes"]
        changed = [0 if new == old else new for new, old in zip(nodes, before, strict=False)]
        slim.append(frame | {"nodes": changed + nodes[len(changed) :]})
        before = nodes
    text = json.dumps(about | {"frames": slim}, separators=(",", ":"), check_circular=False)
    return zlib.compress(text.encode(), level)
