"""The controls for each view of a regression."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from ordviz.drawing.text import shorten
from ordviz.models.estimates import percent
from ordviz.models.regression.model import Regression
from ordviz.views.controls import (
    Choice,
    Control,
    Slider,
    button,
    by_label,
    field,
    option,
    with_name,
)
from ordviz.views.regression import stated
from ordviz.views.regression.effects import contrasts_of
from ordviz.views.regression.latent import stand_still
from ordviz.views.regression.latent_options import is_as_fitted
from ordviz.views.regression.options import held_values, track_of
from ordviz.views.regression.superiority import METHODS
from ordviz.views.regression.track import Track
from ordviz.views.scenario import parts as latent
from ordviz.views.scenario.parts import MORE
from ordviz.views.scene import Scene

Access = tuple[Callable[[Scene], Any], Callable[[Scene, Any], Scene]]

OTHERS, CURVES = "Other predictors", "Where the curves stand"
_MOST_IN_VIEW = 4  # held predictors; more are folded away


def _latent(scene: Scene) -> list[Control]:
    # A stated model's copy holds every predictor, so it outlasts a change of predictor.
    kept = ["at"] if isinstance(scene.model, Regression) else ["at", "scenario"]
    points = {f"{n:,}" if n else "none": n for n in sorted({0, 50, 200, 1000, _points(scene)})}
    controls = [
        *_predictor_choice(scene, *kept),
        *stated.line_sliders(scene),
        stated.identification_choice(),
        Choice("points", "Simulated people", *option("points"), points),
        *stated.threshold_sliders(scene),
        *_place_controls(scene),
        *_held_menus(scene),
        latent.link_choice(MORE, (lambda s: s.value.link, _with_line_link)),
        button("seed", "Simulate other people", _with_other_people, MORE),
    ]
    return sorted(controls, key=lambda control: control.fold == MORE)


def _probabilities(scene: Scene) -> list[Control]:
    is_fit = isinstance(scene.model, Regression)
    track = track_of(scene.model, scene.options["predictor"])
    kinds = {"each answer": False, "each answer or higher": True}
    controls = [
        *_predictor_choice(scene, "at", "merge", "bands"),
        _along(track, "place", "Read off at", option("place")),
        *_held_controls(scene),
        Choice("cumulative", "Chance of", *option("cumulative"), kinds),
        *_merge_choice(scene),
    ]
    if not is_fit:
        parts = [*stated.line_sliders(scene, "The line"), *stated.threshold_sliders(scene)]
        return [*controls, *parts, latent.link_choice(MORE, field("link"))]
    refits = {"keep the fit": False, "fit again": True}
    return [
        *controls,
        *_others_choice(scene),
        Choice("refit", "After merging", *option("refit"), refits, fold=MORE),
        Choice("bands", "Intervals", *option("bands"), {"shown": True, "hidden": False}, fold=MORE),
        *_fit_choices(scene, MORE),
    ]


def _effects(scene: Scene) -> list[Control]:
    predictor = scene.options["predictor"]
    track, levels = Track(scene.model.predictors[predictor]), contrasts_of(scene.model, predictor)
    parts = {"both": "both", "coefficients": "coefficients", "average effects": "effects"}
    controls = _predictor_choice(scene)
    if levels:
        name = f"Level to set against {track.write(scene.model.changes(predictor)[0].baseline)}"

        def chosen(scene: Scene) -> Any:
            value = scene.options["contrast"]
            return levels[-1] if value is None else track.checked(value)

        access = chosen, option("contrast")[1]
        controls.append(Choice("contrast", name, *access, by_label(levels)))
    return [*controls, Choice("show", "Show", *option("show"), parts), *_fit_choices(scene)]


def _superiority(scene: Scene) -> list[Control]:
    track = track_of(scene.model, scene.options["predictor"])
    pair = [track.checked(value) for value in scene.options["pair"]]

    def choice(side: int, name: str) -> Choice:
        def get(scene: Scene) -> Any:
            return track.checked(scene.options["pair"][side])

        def put(scene: Scene, value: Any) -> Scene:
            now = [track.checked(value) for value in scene.options["pair"]]
            return scene.with_options(pair=tuple(latent.swapped_in(now, side, value)))

        return Choice(f"pair-{side}", name, get, put, _menu(track, *pair))

    return [
        *_predictor_choice(scene),
        *(choice(side, name) for side, name in enumerate(latent.SIDES)),
        Choice("method", "Method", *option("method"), by_label(METHODS)),
        *_fit_choices(scene),
    ]


def _predictor_choice(scene: Scene, *kept: str) -> list[Control]:
    def put(scene: Scene, name: str) -> Scene:
        return scene.reopened(predictor=name, **{key: scene.options[key] for key in kept})

    names = by_label(scene.model.predictors)
    choice = Choice("predictor", "Predictor", option("predictor")[0], put, names)
    return [choice] if len(names) > 1 else []


def _menu(track: Track, *present: Any) -> dict[str, Any]:
    """The levels; or round values, and those now in use."""
    if track.levels:
        return by_label(track.levels)
    options = {track.write(value): value for value in track.round_values()}
    for value in present:
        label = track.write(value)
        options[label if options.get(label, value) == value else repr(value)] = value
    return dict(sorted(options.items(), key=lambda entry: entry[1]))


def _along(track: Track, key: str, name: str, access: Access, fold: str = "") -> Control:
    """A slider for a number, and a menu for levels."""

    def get(scene: Scene) -> Any:
        return track.checked(access[0](scene))

    def write(value: float) -> str:
        return with_name(name, track.write(value))

    if track.levels:
        return Choice(key, name, get, access[1], by_label(track.levels), fold=fold)
    first, *_, last = track.stops()
    return Slider(key, name, get, access[1], first, last, track.step, write, fold=fold)


def _place_controls(scene: Scene) -> list[Control]:
    track = Track(stated.section_on(scene).predictor)

    def access(i: int) -> Access:
        def put(scene: Scene, value: Any) -> Scene:
            places = scene.options["places"]
            return scene.with_options(places=[*places[:i], value, *places[i + 1 :]])

        return lambda scene: scene.options["places"][i], put

    return [
        _along(track, f"places-{i}", f"Curve {i + 1}", access(i), CURVES)
        for i in range(0 if stand_still(track) else len(scene.options["places"]))
    ]


def _held(scene: Scene) -> list[tuple[str, Track, Access]]:
    """For each held predictor: its control's key, its track, and how to read and move it."""
    model, options = scene.model, scene.options
    held = held_values(
        model, options["predictor"], options["at"], options.get("others") != "average"
    )

    def access(name: str, typical: Any) -> Access:
        return (
            lambda scene: scene.options["at"].get(name, typical),
            lambda scene, value: scene.with_options(at={**scene.options["at"], name: value}),
        )

    return [
        (f"at-{i}", Track(found), access(name, found.typical))
        for i, (name, found) in enumerate(model.predictors.items())
        if name in held
    ]


def _held_controls(scene: Scene) -> list[Control]:
    held = _held(scene)
    fold = OTHERS if len(held) > _MOST_IN_VIEW else ""
    return [
        _along(track, key, shorten(track.name, 200, 13), access, fold)
        for key, track, access in held
    ]


def _held_menus(scene: Scene) -> list[Control]:
    """Menus, because each change takes a fresh line from the model."""

    def menu(key: str, track: Track, access: Access) -> Choice:
        def get(scene: Scene) -> Any:
            return track.checked(access[0](scene))

        def put(scene: Scene, value: Any) -> Scene:
            return _with_fresh_line(access[1](scene, value), scene.model)

        options = _menu(track, scene.model.predictors[track.name].typical, get(scene))
        return Choice(key, shorten(track.name, 200, 13), get, put, options, fold=OTHERS)

    return [menu(*each) for each in _held(scene)]


def _with_fresh_line(scene: Scene, model: Any) -> Scene:
    """A fit's line is taken anew. The axis stays put if the new line is still well inside it."""
    if not isinstance(model, Regression):
        return scene
    kept = {name: scene.options[name] for name in ("predictor", "at", "places")}
    fresh = scene.reopened(model, **kept)
    (low, high), (new_low, new_high) = scene.options["window"], fresh.options["window"]
    slack = 0.15 * (high - low)
    same_axis = max(abs(new_low - low), abs(new_high - high)) < slack
    return fresh.with_options(window=(low, high)) if same_axis else fresh


def _with_line_link(scene: Scene, link: str) -> Scene:
    """An untouched fit is fitted again. Any other line keeps its numbers."""
    if is_as_fitted(scene.model, scene.value, scene.options["predictor"], scene.options["at"]):
        return _with_fresh_line(scene, scene.model.refit(link=link))
    return scene.with_value(scene.value.replace(link=link))


def _points(scene: Scene) -> int:
    return scene.options["points"]


def _with_other_people(scene: Scene) -> Scene:
    return scene.with_options(points=_points(scene) or 200, seed=scene.options["seed"] + 1)


def _merge_choice(scene: Scene) -> list[Control]:
    def get(scene: Scene) -> Any:
        return scene.options["merge"] and tuple(scene.options["merge"])

    categories = scene.value.categories
    merges = [*pairwise(categories), *filter(None, [get(scene)])]
    options = {"none": None} | {" + ".join(map(str, merge)): merge for merge in merges}
    choice = Choice("merge", "Merge two answers", get, option("merge")[1], options)
    return [choice] if len(categories) > 2 else []


def _others_choice(scene: Scene) -> list[Control]:
    def put(scene: Scene, others: str) -> Scene:
        return scene.with_options(others=others, at={})

    options = {"held still": "typical", "averaged over the data": "average"}
    choice = Choice("others", "Other predictors", option("others")[0], put, options)
    return [choice] if len(scene.model.predictors) > 1 else []


def _fit_choices(scene: Scene, fold: str = "") -> list[Control]:
    """The link and the intervals' level, each of which makes another fit."""

    def refit(name: str) -> Access:
        return (
            lambda scene: getattr(scene.model, name),
            lambda scene, value: scene.with_value(scene.model.refit(**{name: value})),
        )

    levels = {percent(level): level for level in sorted({0.8, 0.9, 0.95, 0.99, scene.model.level})}
    return [
        latent.link_choice(fold, refit("link")),
        Choice("level", "Level of the intervals", *refit("level"), levels, fold=fold),
    ]


CONTROLS = {
    "latent": _latent,
    "probabilities": _probabilities,
    "effects": _effects,
    "superiority": _superiority,
}
