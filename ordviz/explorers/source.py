"""Python source that rebuilds a scene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ordviz.models.code import call, literal
from ordviz.views.scene import Scene


def scene_code(scene: Scene, controls: Sequence[str] | None = None) -> str:
    """A whole program whose last line shows the explorer."""
    opening = _explore_call(scene, scene.model.to_code(), controls)
    return f"import ordviz as ov\nimport pandas as pd\n\ne = {opening}\ne\n"


def brief_call(scene: Scene, model: str) -> str:
    """A call that opens the scene on the variable `model`, with no option that it would settle."""
    given: dict[str, Any] = {}
    for name, value in scene.options.items():
        usual = Scene.open(scene.model, scene.view.name, **given).options[name]
        if _source(usual) != _source(value):
            given[name] = value
    return _explore_call(replace(scene, options=given), model, None)


def _explore_call(scene: Scene, model: str, controls: Sequence[str] | None) -> str:
    arguments = [model, f"view={literal(scene.view.name)}", *_options(scene)]
    if controls is not None:
        arguments.append(f"controls={literal(list(controls))}")
    if ghost := scene.ghost:
        arguments.append(
            "ghost=" + call("dict", f"model={ghost.model.to_code()}", *_options(ghost))
        )
    return call("ov.explore", *arguments)


def _options(scene: Scene) -> list[str]:
    return [f"{name}={_source(x)}" for name, x in scene.options.items() if x is not None]


def _source(value: Any) -> str:
    return value.to_code() if hasattr(value, "to_code") else literal(value)
