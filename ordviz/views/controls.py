"""Controls as plain descriptions: how each reads its value from a scene, and makes the next one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ordviz.checks import one_of
from ordviz.drawing.steps import without_noise
from ordviz.drawing.text import shorten, text_width
from ordviz.views.scene import Scene

_LABEL_WIDTH = 262  # by our measure of text, which errs on the wide side


@dataclass(frozen=True)
class Control:
    """What every control has.

    Attributes
    ----------
    key
        Such as ``"skew"`` or ``"means-0"``. The part before the hyphen is the name that users
        pass in ``controls=``; a chart's handles and picks use the whole key.
    name
        What it is called on screen.
    fold
        The title of the folded section that holds it, if it is not in plain view.
    drawn_ahead
        Whether to draw its frames before it moves. Turn it off where each one is a fresh start.
    """

    key: str
    name: str
    get: Callable[[Scene], Any]
    set: Callable[[Scene, Any], Scene]
    _: KW_ONLY
    fold: str = ""
    drawn_ahead: bool = True

    @property
    def family(self) -> str:
        return self.key.partition("-")[0]

    @property
    def shape(self) -> tuple[Any, ...]:
        """What its widget is built from: a control of the same shape can keep the widget."""
        return type(self), self.key, self.name

    def position(self, scene: Scene) -> Any:
        """What its widget holds in this scene."""
        return self.get(scene)

    def position_of(self, value: Any) -> Any:
        return value

    def moved(self, scene: Scene, position: Any) -> Scene:
        """The scene after its widget is put at ``position``."""
        return self.set(scene, position)

    def label(self, scene: Scene) -> str:
        return self.name


@dataclass(frozen=True)
class Slider(Control):
    """A number on a grid. Its widget counts whole steps, so no float noise ever comes back.

    Frames are drawn ahead along it, so ``set`` must not depend on where the slider was before.

    Attributes
    ----------
    write
        The whole label for a value.
    between
        Two values that the slider must stay strictly between, such as its neighbours.
    """

    low: float
    high: float
    step: float
    write: Callable[[Any], str]
    between: Callable[[Scene], tuple[float, float]] | None = None

    @property
    def ends(self) -> tuple[int, int]:
        return round(self.low / self.step), round(self.high / self.step)

    @property
    def shape(self) -> tuple[Any, ...]:
        return *super().shape, self.ends, self.step

    def limits(self, scene: Scene) -> tuple[int, int]:
        """The first and last positions that it may take now."""
        first, last = self.ends
        if self.between:
            below, above = (bound / self.step for bound in self.between(scene))
            first = math.floor(max(below, first - 1) + 1e-6) + 1
            last = math.ceil(min(above, last + 1) - 1e-6) - 1
        return (first, last) if first <= last else (self.position(scene),) * 2

    def position(self, scene: Scene) -> int:
        return self.position_of(self.get(scene))

    def position_of(self, value: float) -> int:
        first, last = self.ends
        return min(max(round(value / self.step), first), last)

    def moved(self, scene: Scene, position: int) -> Scene:
        first, last = self.limits(scene)
        value = min(max(position, first), last) * self.step
        if self.between and not self.between(scene)[0] < value < self.between(scene)[1]:
            return scene
        return self.set(scene, value if isinstance(value, int) else without_noise(value))

    def label(self, scene: Scene) -> str:
        return self.write(self.get(scene))


@dataclass(frozen=True)
class UnevenSlider(Slider):
    """A slider whose steps grow, as for a sample size. Make one with `uneven_slider`."""

    stops: Sequence[int] = ()

    def position_of(self, value: float) -> int:
        return min(range(len(self.stops)), key=lambda i: abs(self.stops[i] - value))

    def moved(self, scene: Scene, position: int) -> Scene:
        return self.set(scene, self.stops[position])


def uneven_slider(key: str, name: str, stops: Sequence[int]) -> UnevenSlider:
    """A slider for the whole-number option ``key``."""
    ends = 0, len(stops) - 1, 1
    return UnevenSlider(key, name, *option(key), *ends, lambda n: f"{name}: {n:,}", stops=stops)


@dataclass(frozen=True)
class Choice(Control):
    """One of several values. ``options`` maps what is shown to what it stands for."""

    options: Mapping[str, Any]

    @property
    def shape(self) -> tuple[Any, ...]:
        return *super().shape, tuple(self.options)

    def limits(self, scene: Scene) -> tuple[int, int]:
        return 0, len(self.options) - 1

    def position(self, scene: Scene) -> int:
        return self.position_of(self.get(scene))

    def position_of(self, value: Any) -> int:
        values = list(self.options.values())
        return values.index(one_of(self.family, value, values))

    def moved(self, scene: Scene, position: int) -> Scene:
        return self.set(scene, list(self.options.values())[position])


class Button(Control):
    """Something to do. Make one with `button`."""


@dataclass(frozen=True)
class TextBox(Control):
    """Text, applied at each keystroke. While it is faulty the last good picture stays."""

    rows: int = 1
    placeholder: str = ""


def button(key: str, name: str, act: Callable[[Scene], Scene], fold: str = "") -> Button:
    """A button that turns the scene into ``act(scene)``."""
    return Button(key, name, lambda scene: None, lambda scene, _: act(scene), fold=fold)


def option(name: str) -> tuple[Callable[[Scene], Any], Callable[[Scene, Any], Scene]]:
    """The ``get`` and ``set`` of a control for one of the view's options."""
    return (
        lambda scene: scene.options[name],
        lambda scene, value: scene.with_options(**{name: value}),
    )


def field(name: str) -> tuple[Callable[[Scene], Any], Callable[[Scene, Any], Scene]]:
    """The ``get`` and ``set`` of a control for an argument of the value's ``replace``."""
    return (
        lambda scene: getattr(scene.value, name),
        lambda scene, value: scene.with_value(scene.value.replace(**{name: value})),
    )


def by_label(values: Any) -> dict[str, Any]:
    """Options that are shown as themselves."""
    return {str(value): value for value in values}


def with_name(name: object, rest: str) -> str:
    """``name: rest`` as a label. Where room is short, the name gives way and the figures stay."""
    return f"{shorten(name, max(_LABEL_WIDTH - text_width(f': {rest}', 13), 36), 13)}: {rest}"
