"""The explorer: one scene, the controls that change it, and the canvas that shows it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import traitlets

from ordviz.checks import one_of
from ordviz.drawing import svg
from ordviz.drawing.chart import NARROW, WIDE
from ordviz.errors import DataError, describe_error
from ordviz.explorers.canvas import Canvas
from ordviz.explorers.control_panel import TOOLS, ControlPanel
from ordviz.explorers.frames import Shown
from ordviz.explorers.saved import save_page
from ordviz.explorers.source import scene_code
from ordviz.views.controls import Choice, Control, Slider, TextBox, button
from ordviz.views.offered import controls_of
from ordviz.views.scene import Scene, views_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Explorer(widgets.Box):
    """A live picture with its controls. Made by `explore`.

    Attributes
    ----------
    value
        The object now on screen. Assign to it, or follow it with ``observe``.
    error : str
        The message shown inside the explorer, if the last input could not be used.
    wanted : list of str or None
        The names given in ``controls=``, if any were.

    Examples
    --------
    >>> import ordviz as ov
    >>> e = ov.explore()
    >>> e.move("skew", -0.04)
    >>> e.value.latent_means().idxmax()
    'Red'
    >>> e.pin()
    >>> e.reset()
    >>> e.view, e.value.skew, e.options["pair"]
    ('main', 0.0, ('Blue', 'Red'))
    >>> len(e.figure().axes)
    3
    >>> "ov.Scenario(" in e.code()
    True
    >>> e.close()
    """

    value = traitlets.Any()
    error = traitlets.Unicode()

    def __init__(self, scene: Scene, wanted: Sequence[str] | None, switchable: bool) -> None:
        self._home = scene
        self.wanted, self._switchable = wanted, switchable
        # Input arrives on another thread than the one that runs the user's cells.
        self._lock = RLock()
        # Drawn before any widget exists, so that bad input leaves nothing open.
        self._shown = Shown(scene, self._controls_of(scene), WIDE)
        layout = widgets.Layout()
        self._panel = ControlPanel(layout, self._on_input)
        self._canvas = Canvas(
            self._lock, self._shown, layout=layout, _dom_classes=["ordviz-canvas"]
        )
        super().__init__([self._panel.box, self._canvas], layout=layout, _dom_classes=["ordviz"])
        self._publish(self._shown)
        self.value = scene.value
        self._canvas.on_msg(self._on_message)
        self._canvas.observe(lambda _: self._guarded(lambda: self._show(self.scene)), "narrow")

    @property
    def view(self) -> str:
        """The name of the view on screen."""
        return self.scene.view.name

    @property
    def scene(self) -> Scene:
        """The model, view and options on screen."""
        return self._shown.scene

    def show_scene(self, scene: Scene) -> None:
        """Show another scene in place, and make it the one that Reset goes back to."""
        with self._lock:
            self._show(scene)
            self._home = scene

    @property
    def options(self) -> dict[str, Any]:
        """The view's options as they stand now."""
        return dict(self.scene.options)

    @property
    def controls(self) -> dict[str, widgets.DOMWidget]:
        """The control widgets by key. A slider's widget counts steps: `move` takes real values."""
        return dict(self._panel.widgets)

    def move(self, key: str, value: Any = None) -> None:
        """Set a control as a person would, to the nearest step. With no value, press a button."""
        control = self._shown.controls[one_of("key", key, self._shown.controls)]
        with self._lock:
            self._show(control.moved(self.scene, control.position_of(value)))

    def pin(self) -> None:
        """Keep the present state in view as a dashed ghost, or let go of the one that is there."""
        self.move("pin")

    def reset(self) -> None:
        """Go back to the state in which the explorer opened."""
        self.move("reset")

    def figure(self, theme: str = "light") -> "Figure":
        """The picture on screen as a matplotlib Figure."""
        from ordviz.drawing.figure import paint

        return paint(self.scene.chart(), theme)

    def code(self) -> str:
        """Python that rebuilds the present state in any kernel."""
        return scene_code(self.scene, self.wanted)

    def save_html(self, path: str | PathLike[str], controls: Sequence[str] | None = None) -> Path:
        """Write one file in which the explorer still moves, with no kernel and no network.

        One or two controls vary jointly. With more, or with two long lists, each varies alone from
        the present state, and the page says so. `controls` names the ones to keep.
        """
        return save_page(path, self.scene, self.wanted if controls is None else controls)

    def close(self) -> None:
        """Free the explorer and every widget in it, in the kernel and on the page."""
        if getattr(self, "comm", None) is None:
            return
        with self._lock:
            super().close()
            self._panel.close()
            self._canvas.close()
            self.layout.close()

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = {"image/svg+xml": svg.document(self.scene.chart())}
        return super()._repr_mimebundle_(**kwargs) | still

    def __repr__(self) -> str:
        return f"<ordviz explorer: the {self.view} view of a {type(self.scene.model).__name__}>"

    @traitlets.validate("value")
    def _show_assigned(self, proposal: Any) -> Any:
        value, scene = proposal.value, self.scene
        if value is not scene.value:
            with self._lock:
                scene = self._scene_for(value)
                self._publish(self._drawn(scene))
        return scene.value

    def _scene_for(self, value: Any) -> Scene:
        """Keep as much of the present scene as makes sense for another object."""
        scene = self.scene
        if all(view.name != scene.view.name for view in views_of(value)):
            self.wanted = None
            self._home = Scene.open(value)
            return self._home
        if type(value) is type(scene.value):
            kept = scene.with_value(value)
            try:
                controls = self._drawn(kept).controls.values()
            except (DataError, KeyError):
                pass  # The options name groups that the new value lacks.
            else:
                sliders = [c for c in controls if isinstance(c, Slider)]
                if all(c.low <= c.get(kept) <= c.high for c in sliders):
                    return kept
                if scene.value is not scene.model:
                    # The options before the what-if copy say what it is a copy of.
                    names = takewhile(lambda name: name != "scenario", scene.options)
                    return scene.reopened(**{n: scene.options[n] for n in names}, scenario=value)
        self._home = scene.reopened(value)
        return self._home

    def _drawn(self, scene: Scene) -> Shown:
        return Shown(scene, self._controls_of(scene), NARROW if self._canvas.narrow else WIDE)

    def _controls_of(self, scene: Scene) -> list[Control]:
        return [
            *self._view_choice(scene),
            *controls_of(scene, self.wanted),
            button("reset", "Reset", self._at_home, TOOLS),
            button("pin", "Unpin" if scene.ghost else "Pin", _toggle_ghost, TOOLS),
        ]

    def _view_choice(self, scene: Scene) -> list[Control]:
        if not self._switchable:
            return []
        views = [v for v in views_of(scene.model) if v is scene.view or v.suits(scene.model)]
        options = {view.title: view.name for view in views}
        return [
            Choice("view", "View", lambda s: s.view.name, Scene.in_view, options, drawn_ahead=False)
        ]

    def _at_home(self, scene: Scene) -> Scene:
        home = self._home if self._home.view is scene.view else self._home.in_view(scene.view.name)
        return replace(home, ghost=scene.ghost)

    def _on_input(self, key: str, position: Any) -> None:
        self._guarded(
            lambda: self._show(self._shown.controls[key].moved(self.scene, position), key), key
        )

    def _guarded(self, action: Callable[[], None], key: str | None = None) -> None:
        """An exception in a widget's callback shows nowhere, so show it in the explorer."""
        with self._lock:
            try:
                action()
            except Exception as error:
                self._publish(self._shown, key, describe_error(error))

    def _show(self, scene: Scene, moved: str | None = None) -> None:
        self._publish(self._drawn(scene), moved)
        self.value = scene.value

    def _publish(self, shown: Shown, moved: str | None = None, error: str = "") -> None:
        if self.comm is None:
            raise DataError("This explorer is closed. Open another with ov.explore(...).")
        panel, controls, self._shown = self._panel, list(shown.controls.values()), shown
        rebuilt = panel.prepare(controls, shown.scene)
        others_stay = all(
            panel.position(k) == at for k, at in shown.positions.items() if k != moved
        )
        slid = isinstance(shown.controls.get(moved or ""), Slider) and others_stay
        ids = {key: panel.widgets[key].model_id for key in shown.positions}
        # The picture goes first, so that the browser knows the epoch before any widget moves.
        self._canvas.show(shown, ids, moved if slid and not rebuilt and not error else None, error)
        # Text that is being typed is left as typed.
        boxes = [c for c in controls if isinstance(c, TextBox) and c.key != moved]
        panel.show(controls, shown.positions | {c.key: c.position(shown.scene) for c in boxes})
        self.error = error

    def _on_message(self, _: Canvas, message: dict[str, Any], buffers: object) -> None:
        if "look" in message:
            self._guarded(lambda: self._canvas.look_along(message["look"]))
        elif "code" in message:
            self._guarded(lambda: self._canvas.send({"code": self.code(), "for": message["code"]}))


def _toggle_ghost(scene: Scene) -> Scene:
    return replace(scene, ghost=None if scene.ghost else scene)
