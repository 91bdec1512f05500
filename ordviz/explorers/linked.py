"""Ordinary ipywidgets for an explorer's controls, made on demand and linked both ways."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import ipywidgets as widgets

from ordviz.checks import one_of
from ordviz.explorers.session import Session
from ordviz.views.controls import Button, Choice, Control, Slider, TextBox

# ipywidgets has MathJax read a description, so a label's signs must not open a formula.
_INERT = str.maketrans("$\\", "＄＼")


class LinkedControls(Mapping[str, widgets.DOMWidget]):
    """An explorer's controls by key. A widget is disabled while its control is not on offer.

    Examples
    --------
    >>> import ordviz as ov
    >>> e = ov.explore()
    >>> e.controls["skew"].value = -15  # whole steps
    >>> e.value.skew
    -0.015
    >>> e.controls.number("means-0").value = 2.75
    >>> e.controls["means-0"].value, e.value.means["Red"]
    (3, 2.75)
    >>> e.close()
    """

    def __init__(self, session: Session, guarded: Callable[[Callable[[], None]], None]) -> None:
        self._session, self._guarded = session, guarded
        self._made: dict[tuple[str, type], widgets.DOMWidget] = {}
        self._is_writing = False

    def __getitem__(self, key: str) -> widgets.DOMWidget:
        control = self._controls()[key]
        if isinstance(control, TextBox):
            return self._widget(control, widgets.Textarea if control.rows > 1 else widgets.Text)
        if isinstance(control, Slider):
            return self._widget(control, widgets.IntSlider, readout=False)
        return self._widget(
            control, widgets.Dropdown if isinstance(control, Choice) else widgets.Button
        )

    def number(self, key: str) -> widgets.FloatText:
        """A box that holds a slider's exact value, to link to other widgets in real units."""
        sliders = {key: c for key, c in self._controls().items() if isinstance(c, Slider)}
        return self._widget(sliders[one_of("key", key, sliders)], widgets.FloatText)

    def __iter__(self) -> Iterator[str]:
        return iter(self._controls())

    def __len__(self) -> int:
        return len(self._controls())

    def __contains__(self, key: object) -> bool:
        return key in self._controls()

    def __repr__(self) -> str:
        return f"<controls: {', '.join(self)}>"

    def follow(self) -> None:
        """Bring the widgets into line with the state, without that counting as input."""
        controls = self._controls() if self._made else {}
        for (key, _), widget in self._made.items():
            self._write(widget, controls.get(key))

    def close(self) -> None:
        for widget in self._made.values():
            for part in (widget, widget.layout, widget.style):
                part.close()
        self._made.clear()

    def _controls(self) -> dict[str, Control]:
        every, form = self._session.every_control(), self._session.form()
        return {key: control for key, control in every.items() if key not in form}

    def _widget(self, control: Control, kind: type, **look: Any) -> Any:
        key = control.key
        if (key, kind) not in self._made:
            self._made[key, kind] = widget = kind(**look)
            self._write(widget, control)
            if isinstance(control, Button):
                widget.on_click(lambda _: self._on_input(key, widget))
            else:
                widget.style.description_width = "initial"
                widget.observe(lambda _: self._on_input(key, widget), "value")
        return self._made[key, kind]

    def _write(self, widget: Any, control: Control | None) -> None:
        traits = _traits(widget, control) if control else {}
        was_writing, self._is_writing = self._is_writing, True
        try:
            with widget.hold_sync():
                widget.disabled = not traits
                if "max" in traits:  # room for the new ends, whichever way they have moved
                    widget.min, widget.max = (
                        min(widget.min, traits["min"]),
                        max(widget.max, traits["max"]),
                    )
                for name, value in traits.items():
                    setattr(widget, name, value)
        finally:
            self._is_writing = was_writing

    def _on_input(self, key: str, widget: Any) -> None:
        if self._is_writing or (control := self._controls().get(key)) is None:
            return
        given = {"key": key, "value": getattr(widget, "value", None)}
        if isinstance(widget, widgets.IntSlider) and isinstance(control, Slider):
            given |= {"value": control.at(widget.value), "slid": True, "gesture": "linked"}
        elif isinstance(control, TextBox):
            given["gesture"] = "linked"
        with self._session.lock:
            self._guarded(lambda: self._session.receive(given))


def _traits(widget: Any, control: Control) -> dict[str, Any]:
    """What a widget holds for a control. Nothing, if the key has passed to another kind."""
    name = control.name.translate(_INERT)
    if isinstance(control, Slider) and isinstance(widget, widgets.IntSlider):
        place = {"value": control.position, "min": control.ends[0], "max": control.ends[1]}
        return {"description": f"{name} = {control.text}"} | place
    if isinstance(control, Slider) and isinstance(widget, widgets.FloatText):
        return {"description": name, "value": control.value, "step": control.step}
    if isinstance(control, Choice) and isinstance(widget, widgets.Dropdown):
        options = tuple(control.options)
        same = {} if options == widget.options else {"options": options}
        return {"description": name, **same, "index": control.position}
    if isinstance(control, TextBox) and isinstance(widget, widgets.Text | widgets.Textarea):
        return {"description": name, "value": control.value, "placeholder": control.placeholder}
    return {"description": name} if isinstance(widget, widgets.Button) else {}
