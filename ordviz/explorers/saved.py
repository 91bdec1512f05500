"""Explorers that need no kernel: every frame is drawn now, and written into the page."""

import math
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from itertools import product
from os import PathLike
from pathlib import Path

import numpy as np

from ordviz.drawing import svg
from ordviz.drawing.chart import WIDE
from ordviz.errors import DataError, FitError
from ordviz.explorers.assets import script, styles
from ordviz.explorers.frames import draw_frame, pack
from ordviz.explorers.source import scene_code
from ordviz.progress import with_progress
from ordviz.views.controls import Choice, Control, Slider
from ordviz.views.offered import checked_names, controls_of
from ordviz.views.scene import Scene

MOST_BYTES = 20_000_000
FRAME_BUDGET = 440  # what the sliders share; it keeps a typical file under 1 MB
_MOST_OPTIONS = 64
_FEWEST_STOPS, _MOST_STOPS = 9, 201

Movable = Slider | Choice


def save_page(path: str | PathLike[str], scene: Scene, wanted: Sequence[str] | None) -> Path:
    """Write one explorer as a whole page."""
    page = (
        '<!doctype html><html lang="en" class="ordviz-page"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(scene.view.title)}</title>{page_assets()}"
        f"<main>{fragment(scene, wanted)}</main></html>"
    )
    Path(path).write_text(page, encoding="utf-8")
    return Path(path)


def page_assets() -> str:
    """The styles and the script that any number of fragments on one page share."""
    return f'<style>{styles()}</style><script type="module">{script("saved")}</script>'


def fragment(scene: Scene, wanted: Sequence[str] | None) -> str:
    """One explorer as HTML, for a page that has `page_assets`."""
    offered = controls_of(scene, checked_names(scene, wanted))
    controls = [c for c in offered if isinstance(c, Movable) and _fits_in_a_file(c)]
    start = tuple(control.position(scene) for control in controls)
    pairings = math.prod(len(c.options) for c in controls if isinstance(c, Choice))
    joint = len(controls) <= 2 and pairings <= FRAME_BUDGET
    stops = _stops(scene, controls, joint)
    if joint:
        states = list(product(*stops))
    else:
        alone = ((*start[:i], at, *start[i + 1 :]) for i, own in enumerate(stops) for at in own)
        states = list(dict.fromkeys(alone))
    _check_size(scene, controls, len(states))
    frames = {}
    for state in with_progress(states, "Drawing frames"):
        if moved := _moved(scene, controls, start, state):
            frames[state] = draw_frame(moved, _still_offered(moved, controls, wanted), WIDE)
    packed = pack(
        list(frames.values()),
        level=9,
        states=[",".join(map(str, state)) for state in frames],
        controls=[
            {"key": c.key, "stops": own, "start": at}
            for c, own, at in zip(controls, stops, start, strict=True)
        ],
        joint=joint,
        code=scene_code(scene, wanted),
    )
    inputs = "".join(map(_input, controls, stops)) + _note(offered, controls, joint)
    few = " ordviz-few" if len(controls) <= 3 else ""
    panel = f'<div class="ordviz-controls{few}">{inputs}</div>' if inputs else ""
    return (
        f'<div class="ordviz" data-frames="{b64encode(packed).decode()}">{panel}'
        f'<div class="ordviz-canvas"><noscript>{svg.document(scene.chart())}</noscript></div></div>'
    )


def _fits_in_a_file(control: Movable) -> bool:
    return isinstance(control, Slider) or len(control.options) <= _MOST_OPTIONS


def _stops(scene: Scene, controls: Sequence[Movable], joint: bool) -> list[list[int]]:
    """The positions that each control can take: every option, and evenly spread steps."""
    sliders = max(sum(isinstance(control, Slider) for control in controls), 1)
    options = [len(control.options) for control in controls if isinstance(control, Choice)]
    if joint:
        each = (FRAME_BUDGET / math.prod(options)) ** (1 / sliders)
    else:
        each = (FRAME_BUDGET - sum(options)) / sliders
    each = min(max(round(each), _FEWEST_STOPS), _MOST_STOPS)
    found = []
    for control in controls:
        first, last = control.limits(scene)
        stride = math.ceil((last - first + 1) / each) if isinstance(control, Slider) else 1
        at = control.position(scene)
        # Strides are counted from the present position, so the page opens on the exact state.
        grid = np.arange(first + (at - first) % stride, last + 1, stride).tolist()
        found.append(sorted({*grid, first, at, last}))
    return found


def _moved(
    scene: Scene, controls: Sequence[Movable], start: Sequence[int], state: Sequence[int]
) -> Scene | None:
    """The scene at these positions, or None if there is none, as with crossed thresholds."""
    moves = [(c, at) for c, home, at in zip(controls, start, state, strict=True) if at != home]
    # Choices go first, since one may reset the sliders. Neighbours may need a second turn.
    moves.sort(key=lambda move: isinstance(move[0], Slider))
    sliders = [(control, at) for control, at in moves if isinstance(control, Slider)]
    try:
        for control, at in moves + sliders[:-1]:
            scene = control.moved(scene, at)
        return scene if all(c.position(scene) == at for c, at in sliders) else None
    except (DataError, FitError, LookupError):
        return None


def _still_offered(
    scene: Scene, controls: Sequence[Movable], wanted: Sequence[str] | None
) -> list[Control]:
    keys = {control.key for control in controls}
    return [control for control in controls_of(scene, wanted) if control.key in keys]


def _check_size(scene: Scene, controls: Sequence[Movable], frames: int) -> None:
    expected = frames * len(pack([draw_frame(scene, controls, WIDE)])) * 4 / 3
    if expected > MOST_BYTES:
        raise DataError(
            f"These controls make {frames:,} pictures, which could take {expected / 1e6:.0f} MB; "
            f"the limit is {MOST_BYTES / 1e6:.0f} MB. Keep fewer of them, as in "
            f"save_html(path, controls=[{controls[0].family!r}])."
        )


def _input(control: Movable, stops: Sequence[int]) -> str:
    if isinstance(control, Slider):
        field = f'<input type="range" max="{len(stops) - 1}" autocomplete="off">'
    else:
        options = "".join(f"<option>{escape(label)}</option>" for label in control.options)
        field = f'<select autocomplete="off">{options}</select>'
    label = f'<span class="ordviz-label">{escape(control.name)}</span>'
    return f'<label class="ordviz-control ordviz-for-{control.key}">{label}{field}</label>'


def _note(offered: Sequence[Control], controls: Sequence[Movable], joint: bool) -> str:
    notes = [] if joint else ["One control moves at a time here: moving one puts the others back."]
    kept = {control.key for control in controls}
    if missing := [control.name for control in offered if control.key not in kept]:
        notes.append(f"These need a running notebook: {'; '.join(missing)}.")
    return f'<p class="ordviz-note">{escape(" ".join(notes))}</p>' if notes else ""
