"""Views, and the scene: a model in one view with every option settled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from inspect import signature
from types import FunctionType
from typing import Any

from ordviz.checks import one_of
from ordviz.drawing.chart import WIDE, Chart
from ordviz.drawing.ghost import add_ghost
from ordviz.errors import DataError, listing

Options = Mapping[str, Any]

# Class name: the package that lists its VIEWS. By name, so that only the views in use are loaded.
_FAMILIES = {
    "Scenario": "scenario",
    "Comparison": "comparison",
    "Regression": "regression",
    "StatedRegression": "regression",
}


@dataclass(frozen=True, eq=False)
class View:
    """One way to draw a model.

    Attributes
    ----------
    chart
        ``chart(value, width, *, options…)``. It is given only the options that it names, and the
        scene's model if it names ``source``.
    options
        Each option's default: a value, or a function of the model and the options before it.
        Defaults are settled once, when the view opens, which is how axes hold still in a drag.
    suits
        Whether the view has anything to show for a model.
    """

    name: str
    title: str
    chart: Callable[..., Chart]
    options: Options = field(default_factory=dict)
    suits: Callable[[Any], bool] = lambda model: True

    @cached_property
    def parameters(self) -> list[str]:
        return list(signature(self.chart).parameters)[2:]


def _is_derived(default: Any) -> bool:
    """Whether an option's default is worked out from the model, rather than a plain value."""
    return type(default) is FunctionType


def family_of(model: object) -> str | None:
    """The name of the package that holds a model's views, if it has any."""
    names = (kind.__name__ for kind in type(model).__mro__)
    return next((_FAMILIES[name] for name in names if name in _FAMILIES), None)


def views_of(model: object) -> list[View]:
    """Every view for this kind of model, the best first."""
    if (family := family_of(model)) is None:
        raise DataError(
            f"There is no view of a {type(model).__name__}. "
            "Pass a Scenario, or what ov.compare or ov.fit returns."
        )
    return import_module(f"ordviz.views.{family}").VIEWS


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything that decides a picture. Controls turn one scene into another."""

    view: View
    model: Any
    options: Options
    ghost: "Scene | None" = None

    @classmethod
    def open(cls, model: Any, view: str | None = None, ghost: Any = None, **given: Any) -> "Scene":
        """Settle the options not given. A ghost is a model, or a dict of `model` and options."""
        views = views_of(model)
        if view is None:
            chosen = next((v for v in views if v.suits(model)), views[0])
        else:
            by_name = {v.name: v for v in views}
            chosen = by_name[one_of("view", view, by_name)]
        if unknown := [name for name in given if name not in chosen.options]:
            offered = ", ".join(chosen.options) or "no options"
            raise DataError(f"The view {chosen.name!r} takes {offered}, not {listing(unknown)}.")
        options: dict[str, Any] = {}
        for name, default in chosen.options.items():
            if given.get(name) is not None:
                options[name] = given[name]
            else:
                options[name] = default(model, options) if _is_derived(default) else default
        if ghost is not None:
            arguments = ghost if isinstance(ghost, Mapping) else {"model": ghost}
            if "model" not in arguments or "view" in arguments:
                raise DataError(
                    'ghost must be a model, or a dict of "model" and the options of this view, '
                    f"not of {listing(list(arguments))}."
                )
            ghost = cls.open(view=chosen.name, **arguments)
        return cls(chosen, model, options, ghost)

    @property
    def value(self) -> Any:
        """The object on screen: the what-if scenario where the view has one, else the model."""
        scenario = self.options.get("scenario")
        return self.model if scenario is None else scenario

    def with_value(self, value: Any) -> "Scene":
        """The same view and options, showing another object."""
        if self.options.get("scenario") is None:
            return replace(self, model=value)
        return self.with_options(scenario=value)

    def with_options(self, **changes: Any) -> "Scene":
        return replace(self, options={**self.options, **changes})

    def reopened(self, model: Any = None, **given: Any) -> "Scene":
        """The same view and ghost, with the options that depend on the model settled afresh."""
        defaults = self.view.options
        plain = {n: v for n, v in self.options.items() if not _is_derived(defaults[n])}
        scene = Scene.open(self.model if model is None else model, self.view.name, **plain | given)
        return replace(scene, ghost=self.ghost)

    def in_view(self, name: str) -> "Scene":
        """Another view. Options that both views settle with the same function carry over."""
        target = next(view for view in views_of(self.model) if view.name == name)
        shared = {
            option: self.options[option]
            for option, default in self.view.options.items()
            if _is_derived(default) and target.options.get(option) is default
        }
        return Scene.open(self.model, name, **shared)

    def chart(self, width: int = WIDE) -> Chart:
        known = {"source": self.model, **self.options}
        chart = self.view.chart(self.value, width, **{n: known[n] for n in self.view.parameters})
        if self.ghost:
            add_ghost(chart, self.ghost._charts(width))
        return chart

    @cached_property
    def _charts(self) -> Callable[[int], Chart]:
        # A ghost stands still, so it is laid out once for each width.
        return cache(replace(self).chart)
