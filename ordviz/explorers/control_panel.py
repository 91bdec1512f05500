"""The ipywidgets that stand for a list of controls."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ordviz.views.controls import Button, Choice, Control, Slider, TextBox
from ordviz.views.scene import Scene


class ControlPanel:
    """Keeps one widget for each control, and builds anew only those whose shape has changed."""

    def __init__(self, layout: widgets.Layout, on_input: Callable[[str, Any], None]) -> None:
        self._layout, self._on_input = layout, on_input
        self.box = widgets.Box(layout=layout, _dom_classes=["ordviz-controls"])
        self._folds = widgets.Accordion(layout=layout, _dom_classes=["ordviz-folds"])
        self._sections: dict[str, widgets.Box] = {}
        self._shapes: dict[str, tuple[Any, ...]] = {}
        self._retired: list[widgets.Widget] = []
        # One style of each kind for all: every widget costs a message and a model in the browser.
        self._styles: dict[type, widgets.Style] = {}
        self._writing = False
        self.widgets: dict[str, widgets.DOMWidget] = {}

    def prepare(self, controls: Sequence[Control], scene: Scene) -> bool:
        """Make any missing widgets, and say whether the set of them has changed."""
        shapes = {control.key: control.shape for control in controls}
        if shapes == self._shapes:
            return False
        old = self.widgets
        self.widgets = {
            c.key: old.pop(c.key) if self._shapes.get(c.key) == c.shape else self._build(c, scene)
            for c in controls
        }
        self._retired += old.values()
        self._shapes = shapes
        return True

    def position(self, key: str) -> Any:
        widget = self.widgets[key]
        return getattr(widget, _trait(widget), None)

    def show(self, controls: Sequence[Control], positions: dict[str, Any]) -> None:
        """Put the widgets in their places, at these positions, without that counting as input."""
        self._writing = True
        try:
            for key, position in positions.items():
                if position != self.position(key):
                    setattr(self.widgets[key], _trait(self.widgets[key]), position)
        finally:
            self._writing = False
        self._arrange(controls)
        while self._retired:
            self._retired.pop().close()

    def close(self) -> None:
        parts = (self.box, self._folds, *self._sections.values(), *self._styles.values())
        for widget in (*parts, *self.widgets.values()):
            widget.close()
        self.widgets, self._sections = {}, {}

    def _arrange(self, controls: Sequence[Control]) -> None:
        places: dict[str, list[widgets.Widget]] = {"": []}
        for control in controls:
            places.setdefault(control.fold, []).append(self.widgets[control.key])
        plain, tools = places.pop(""), places.pop(TOOLS, [])
        for title, children in places.items():
            if title not in self._sections:
                classes = ["ordviz-section"]
                self._sections[title] = widgets.Box(layout=self._layout, _dom_classes=classes)
            self._sections[title].children = children
        with self._folds.hold_sync():
            if tuple(places) != self._folds.titles:
                self._folds.selected_index = None
            self._folds.children = [self._sections[title] for title in places]
            self._folds.titles = tuple(places)
        self.box.children = [*plain, *([self._folds] if places else []), *tools]
        few = (
            not places
            and len(plain) <= 3
            and not any(isinstance(w, widgets.Textarea) for w in plain)
        )
        (self.box.add_class if few else self.box.remove_class)("ordviz-few")

    def _build(self, control: Control, scene: Scene) -> widgets.DOMWidget:
        position = control.position(scene)
        kind: Any
        if isinstance(control, Slider):
            (first, last), kind = control.ends, widgets.IntSlider
            own = {"value": position, "min": first, "max": last, "readout": False}
        elif isinstance(control, Choice):
            kind, own = widgets.Dropdown, {"options": list(control.options), "index": position}
        elif isinstance(control, TextBox):
            own = {"value": position, "placeholder": control.placeholder}
            kind = widgets.Textarea if control.rows > 1 else widgets.Text
            own |= {"rows": control.rows} if control.rows > 1 else {}
        else:
            kind, own = widgets.Button, {}
        if kind in self._styles:
            own["style"] = self._styles[kind]
        classes = ["ordviz-control", f"ordviz-for-{control.key}"]
        widget = kind(description=control.name, layout=self._layout, _dom_classes=classes, **own)
        self._styles[kind] = widget.style
        key = control.key

        def report(_: object) -> None:
            # Input for a widget that has been replaced belongs to a state that is gone.
            if not self._writing and self.widgets.get(key) is widget:
                self._on_input(key, self.position(key))

        if isinstance(control, Button):
            widget.on_click(report)
        else:
            widget.observe(report, _trait(widget))
        return widget


TOOLS = "tools"  # the fold of the buttons that every explorer has, which stand last and in view


def _trait(widget: widgets.Widget) -> str:
    return "index" if isinstance(widget, widgets.Dropdown) else "value"
