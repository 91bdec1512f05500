"""Each view's controls. A module here has CONTROLS: view name → function of the scene."""

from collections.abc import Collection
from dataclasses import replace
from importlib import import_module

from ordviz.checks import one_of
from ordviz.views.controls import Control
from ordviz.views.scene import Scene, family_of


def controls_of(scene: Scene, wanted: Collection[str] | None = None) -> list[Control]:
    """The view's controls. Those that a user asked for by name are never folded away."""
    module = import_module(f"ordviz.views.{family_of(scene.model)}.controls")
    controls = module.CONTROLS[scene.view.name](scene)
    if wanted is None:
        return controls
    return [replace(c, fold="") for c in controls if c.family in wanted or c.key in wanted]


def checked_names(scene: Scene, wanted: Collection[str] | None) -> list[str] | None:
    """Names from ``controls=``, each of which the view has."""
    if wanted is None:
        return None
    controls = controls_of(scene)
    keys, families = {c.key for c in controls}, dict.fromkeys(c.family for c in controls)
    names = [wanted] if isinstance(wanted, str) else list(wanted)
    return [name if name in keys else one_of("controls", name, families) for name in names]
