"""The one widget that draws, and what it is sent: the present frame, and the frames ahead of it."""

from collections.abc import Mapping
from itertools import count
from threading import RLock
from typing import Any

import anywidget
import traitlets

from ordviz.explorers.assets import script, styles
from ordviz.explorers.frames import Frame, Shown, draw_frame, pack
from ordviz.explorers.lookahead import LookAhead
from ordviz.views.controls import Choice, Slider

_RUNS = count()  # tells one run of frames from the next, so that the browser never mixes them


class Canvas(anywidget.AnyWidget):
    """The picture.

    Everything sent is tagged with the position of every control, and with an epoch that rises at
    each change that positions cannot describe. The browser shows only what matches both.
    """

    _esm = script("kernel", "live")
    _css = styles()

    # A trait rather than a message, so that a reloaded page finds it.
    picture = traitlets.Bytes().tag(sync=True)
    narrow = traitlets.Bool(False).tag(sync=True)

    def __init__(self, lock: RLock, shown: Shown, **traits: Any) -> None:
        self._lock, self._shown, self._epoch = lock, shown, 0
        self._ahead: LookAhead | None = None
        super().__init__(**traits)

    def show(self, shown: Shown, ids: Mapping[str, str], slid: str | None, error: str) -> None:
        """Send a state. ``slid`` names a slider whose move is all that has changed, if one is."""
        before, self._shown = self._shown, shown
        if slid is None:
            self._epoch += 1
            self._stop_looking()
        about = {"epoch": self._epoch, "positions": shown.positions, "widgets": ids}
        self.picture = pack([shown.frame], 1, error=error, **about)
        if self._ahead and slid == self._ahead.key:
            at = shown.positions[slid]
            self._ahead.around(at, heading=at - before.positions[slid])
        elif self._ahead:
            # The other slider's last move arrived after the hand had gone on to this control.
            self.look_along(self._ahead.key)

    def look_along(self, key: str) -> None:
        """Start sending the frames along a control that a person is about to move."""
        self._stop_looking()
        shown, control = self._shown, self._shown.controls.get(key)
        if not isinstance(control, Slider | Choice) or not control.drawn_ahead:
            return
        about: dict[str, Any] = {"run": next(_RUNS), "epoch": self._epoch, "control": key}
        controls = list(shown.controls.values())

        def send(at: list[int], frames: list[Frame]) -> None:
            self.send({}, [pack(frames, at=at, positions=shown.positions, **about)])

        def draw(position: int) -> Frame:
            return draw_frame(control.moved(shown.scene, position), controls, shown.width)

        self._ahead = LookAhead(key, control.limits(shown.scene), draw, send, self._lock)
        self._ahead.around(shown.positions[key])

    def close(self) -> None:
        self._stop_looking()
        super().close()

    def _stop_looking(self) -> None:
        if self._ahead:
            self._ahead.stop()
        self._ahead = None
