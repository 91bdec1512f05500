"""The controls for each view of a comparison."""

import math
from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from ordviz.data.typed import EXAMPLE
from ordviz.drawing.steps import latent_step, without_noise
from ordviz.drawing.text import shorten
from ordviz.models.comparison.figures import GroupFigures
from ordviz.models.comparison.model import Comparison
from ordviz.models.comparison.polling import as_typed, compare_typed
from ordviz.views.comparison import answers, intervals, summaries, versus
from ordviz.views.comparison.by_hand import target
from ordviz.views.comparison.options import figures_of
from ordviz.views.comparison.scores import score_number
from ordviz.views.controls import (
    Choice,
    Control,
    Slider,
    TextBox,
    button,
    by_label,
    option,
    with_name,
)
from ordviz.views.scenario import controls as scenario
from ordviz.views.scenario import parts as latent
from ordviz.views.scenario.options import has_two_groups
from ordviz.views.scene import Scene

_FEWEST_TO_SEARCH = 11
# What was typed for each model, so that using another control never rewrites the text.
_TYPED: WeakKeyDictionary[Comparison, str] = WeakKeyDictionary()


def _figures(scene: Scene) -> GroupFigures:
    if "reference" in scene.options:
        options = scene.options
        return versus.versus_figures(scene.model, options["groups"], options["reference"])
    return figures_of(scene.model, scene.options.get("groups"))


def _search(scene: Scene) -> list[Control]:
    if len(_figures(scene)) < _FEWEST_TO_SEARCH and not scene.options["search"]:
        return []
    get, put = option("search")
    hint = "Names, with commas between"
    return [TextBox("search", "Find groups", lambda s: str(get(s)), put, placeholder=hint)]


def _pair(scene: Scene) -> list[Control]:
    groups = _figures(scene).groups
    return latent.pair_choices(groups, "", ("Compare", "with")) if len(groups) > 2 else []


def _spreads(scene: Scene) -> list[Control]:
    """One SD for all groups, on offer where some group has no latent figures without it."""
    if _figures(scene).placed.all() and not scene.model.equal_variance:
        return []

    def put(scene: Scene, equal: bool) -> Scene:
        kept = {"reference": scene.options["reference"]} if "reference" in scene.options else {}
        return scene.reopened(scene.model.refit(equal_variance=equal), **kept)

    options = {"each group its own": False, "one for all": True}
    return [Choice("equal_variance", "Spreads", lambda s: s.model.equal_variance, put, options)]


def _answers(scene: Scene) -> list[Control]:
    return [
        *_pair(scene),
        Choice("sort", "Sort by", *option("sort"), answers.SORTS),
        Choice("show", "Show", *option("show"), answers.PARTS),
        *_search(scene),
    ]


def _intervals(scene: Scene) -> list[Control]:
    sorts = dict(zip(("mean", "lower end", "upper end", "spread"), intervals.SORTS, strict=True))
    return [Choice("sort", "Sort by", *option("sort"), sorts), *_search(scene), *_spreads(scene)]


def _spread(scene: Scene) -> list[Control]:
    return [*_search(scene), *_spreads(scene)]


def _versus(scene: Scene) -> list[Control]:
    groups = by_label(_figures(scene).groups)

    def put(scene: Scene, group: Hashable) -> Scene:
        # A reference from outside `groups=` stays on the list when another takes its place.
        listed = None if scene.options["groups"] is None else list(groups.values())
        return scene.with_options(reference=group, groups=listed)

    return [
        Choice("reference", "Reference (or click a group)", option("reference")[0], put, groups),
        Choice("scale", "Win probability", *option("scale"), by_label(versus.SCALES)),
        *_search(scene),
        *_spreads(scene),
    ]


def _ranking(scene: Scene) -> list[Control]:
    bounds = {f"within ±{x:g}": x for x in sorted({0.5, 1.0, 2.0, 4.0, scene.options["plausible"]})}
    get = option("plausible")[0]
    return [
        latent.skew_slider(scene, option("skew")),
        Choice(
            "plausible", "Plausible skewness", get, lambda s, x: s.reopened(plausible=x), bounds
        ),
        *_search(scene),
        *_spreads(scene),
    ]


def _summaries(scene: Scene) -> list[Control]:
    if len(_figures(scene)) < summaries.FEWEST_TO_CORRELATE:
        return _spreads(scene)

    def get(scene: Scene) -> tuple[str, str]:
        return scene.options["x"], scene.options["y"]

    def put(scene: Scene, pair: tuple[str, str]) -> Scene:
        return scene.with_options(x=pair[0], y=pair[1])

    pairs = [*combinations(summaries.MEASURES, 2), get(scene)]
    options = {summaries.pairing_name(*pair): pair for pair in pairs}
    return [
        Choice("measures", "Plot (or click a correlation)", get, put, options),
        Choice("method", "Correlate", *option("method"), summaries.METHODS),
        *_search(scene),
    ]


def _score_slider(scene: Scene, k: int) -> Slider:
    window, answer = scene.options["window"], scene.model.categories[k]

    def put(scene: Scene, score: float) -> Scene:
        old = list(scene.options["scores"])
        return scene.with_options(scores=[*old[:k], score, *old[k + 1 :]])

    def neighbours(scene: Scene) -> tuple[float, float]:
        padded = (-math.inf, *scene.options["scores"], math.inf)
        return padded[k], padded[k + 2]

    return Slider(
        f"scores-{k}",
        f"Score for {shorten(answer, 150)}",
        lambda scene: list(scene.options["scores"])[k],
        put,
        window[0],
        window[1],
        latent_step(window),
        lambda score: with_name(f"“{answer}”", f"score {score_number(score, window)}"),
        neighbours,
        fold="Scores" if len(scene.model.categories) > 7 else "",
    )


def _stretched(scene: Scene, scores: np.ndarray) -> Scene:
    """The scene with these scores, moved to run between the present lowest and highest."""
    present = list(scene.options["scores"])
    moved = np.interp(scores, scores[[0, -1]], (present[0], present[-1]))
    return scene.with_options(scores=[without_noise(score) for score in moved])


def _scores(scene: Scene) -> list[Control]:
    count = len(scene.model.categories)
    sliders = range(count if count <= latent.MOST_THRESHOLD_SLIDERS else 0)
    controls = [
        *_pair(scene),
        *(_score_slider(scene, k) for k in sliders),
        button("even", "Even steps", lambda s: _stretched(s, np.arange(count))),
    ]
    if (flip := scene.model.rescoring(*scene.options["pair"]).scores) is not None:
        controls.append(button("flip", "Find a flip", lambda s: _stretched(s, flip.to_numpy())))
    return controls


def _reveal(scene: Scene) -> Scene:
    """The best fit, with the attempt that it replaces left as a ghost."""
    best = target(scene.model, scene.value).best
    return (
        scene
        if best == scene.value
        else replace(scene.with_value(best), ghost=scene.ghost or scene)
    )


def _by_hand(scene: Scene) -> list[Control]:
    can_reveal = target(scene.model, scene.value).best is not None
    return [
        *(latent.group_pickers(scene) if has_two_groups(scene.model) else []),
        *latent.group_sliders(scene, "Means and spreads" if len(scene.value.groups) > 2 else ""),
        *([button("reveal", "Reveal the best fit", _reveal)] if can_reveal else []),
        *latent.threshold_sliders(scene),
        latent.link_choice(),
    ]


def _typed(scene: Scene) -> str:
    return _TYPED.get(scene.model) or as_typed(scene.model)


def _retyped(scene: Scene, text: str) -> Scene:
    model = compare_typed(text, like=scene.model)
    _TYPED[model] = text
    pair = scene.options["pair"]
    return scene.reopened(model, pair=pair if set(pair) <= set(figures_of(model).groups) else None)


def _poll(scene: Scene) -> list[Control]:
    name, hint = "Counts: a line for each group", f"{EXAMPLE}\nBack: 1 4 5"
    return [
        TextBox("counts", name, _typed, _retyped, rows=8, placeholder=hint),
        *_pair(scene),
        *_search(scene),
    ]


CONTROLS = {
    **scenario.CONTROLS,
    "answers": _answers,
    "intervals": _intervals,
    "spread": _spread,
    "versus": _versus,
    "ranking": _ranking,
    "summaries": _summaries,
    "scores": _scores,
    "by_hand": _by_hand,
    "poll": _poll,
}
