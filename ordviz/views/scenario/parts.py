"""Controls for the parts of a scenario, from which each view picks its own list."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ordviz.checks import above_zero
from ordviz.drawing.steps import latent_step, nearest_step, round_step
from ordviz.drawing.text import shorten
from ordviz.drawing.theme import HUES
from ordviz.views.controls import Choice, Control, Slider, by_label, field, with_name
from ordviz.views.scenario.options import MOST_GROUPS, whole_scenario
from ordviz.views.scenario.presets import PRESETS
from ordviz.views.scene import Scene
from ordviz.views.wording import latent_number, skew_number, variance_number

LINKS = {
    "normal (probit)": "probit",
    "logistic (logit)": "logit",
    "long upper tail (loglog)": "loglog",
    "long lower tail (cloglog)": "cloglog",
}
MOST_THRESHOLD_SLIDERS = 20
SIDES = "Chance that", "is above"
THRESHOLDS, MORE = "Thresholds", "More"


def group_sliders(scene: Scene, fold: str = "") -> list[Control]:
    """Each group's mean and spread."""
    window = low, high = scene.options["window"]
    step = latent_step(window)

    def sliders(row: int, group: Hashable) -> list[Control]:
        name = shorten(group, 150)

        def access(part: str) -> tuple[Any, Any]:
            return (
                lambda scene: getattr(scene.value, part)[group],
                lambda scene, x: scene.with_value(scene.value.replace(**{part: {group: x}})),
            )

        def write_mean(mean: float) -> str:
            return with_name(group, f"mean {latent_number(mean, window)}")

        def write_spread(sd: float) -> str:
            figures = f"SD {latent_number(sd, window)}, variance {variance_number(sd)}"
            return with_name(group, f"spread ({figures})")

        sds = 2 * step, (high - low) / 3, step
        return [
            Slider(
                f"means-{row}",
                f"{name}: mean",
                *access("means"),
                low,
                high,
                step,
                write_mean,
                fold=fold,
            ),
            Slider(f"sds-{row}", f"{name}: spread", *access("sds"), *sds, write_spread, fold=fold),
        ]

    return [c for row, group in enumerate(scene.value.groups) for c in sliders(row, group)]


def threshold_sliders(scene: Scene, fold: str = THRESHOLDS) -> list[Control]:
    """Each finite threshold, which stays between its neighbours."""
    window, cuts = scene.options["window"], scene.value.thresholds

    def slider(k: int) -> Slider:
        below, above = (shorten(label, 96, 13) for label in scene.value.categories[k : k + 2])
        name = f"Between {below} and {above}" if len(below + above) < 18 else f"{below} | {above}"

        def put(scene: Scene, cut: float) -> Scene:
            old = scene.value.thresholds
            return scene.with_value(scene.value.replace(thresholds=(*old[:k], cut, *old[k + 1 :])))

        def neighbours(scene: Scene) -> tuple[float, float]:
            padded = (-math.inf, *scene.value.thresholds, math.inf)
            return padded[k], padded[k + 2]

        return Slider(
            f"thresholds-{k}",
            name,
            lambda scene: scene.value.thresholds[k],
            put,
            window[0],
            window[1],
            latent_step(window),
            lambda cut: f"{name}: {latent_number(cut, window)}",
            neighbours,
            fold=fold,
        )

    if len(cuts) > MOST_THRESHOLD_SLIDERS:
        return []
    return [slider(k) for k, cut in enumerate(cuts) if math.isfinite(cut)]


def skew_slider(scene: Scene, access: tuple[Any, Any] = field("skew")) -> Slider:
    """The skew, out to the view's ``skew_limit`` each way."""
    limit = above_zero("skew_limit", scene.options["skew_limit"])

    def write(skew: float) -> str:
        end = "none" if not skew else "stretches the top" if skew > 0 else "stretches the bottom"
        return f"Skew {skew_number(skew)} ({end})"

    return Slider("skew", "Skew", *access, -limit, limit, round_step(limit / 35), write)


def link_choice(fold: str = MORE, access: tuple[Any, Any] = field("link")) -> Choice:
    return Choice("link", "Shape (link)", *access, LINKS, fold=fold)


def category_count(scene: Scene) -> Choice:
    """Cut the scale afresh into evenly spaced answers."""

    def put(scene: Scene, count: int) -> Scene:
        finite = [cut for cut in scene.value.thresholds if math.isfinite(cut)]
        low, high = scene.options["window"]
        step, centre = latent_step((low, high)), (finite[0] + finite[-1]) / 2
        half = max((finite[-1] - finite[0]) / 2, (high - low) * min(0.03 * count, 0.28))
        centre = min(max(centre, low + half), high - half)
        cuts = np.linspace(centre - half, centre + half, count - 1) if count > 2 else [centre]
        rounded = [nearest_step(cut, step) for cut in cuts]
        return scene.with_value(scene.value.replace(thresholds=rounded, categories=None))

    counts = by_label(sorted({*range(2, 12), len(scene.value.categories)}))
    name = "Number of answers"
    return Choice("categories", name, lambda s: len(s.value.categories), put, counts, fold=MORE)


def group_pickers(scene: Scene, fold: str = "") -> list[Control]:
    """Which of the model's groups are shown, where there is a choice."""
    shown, options = scene.value.groups, by_label(_groups_on_offer(scene))

    def picker(row: int) -> Choice:
        def put(scene: Scene, group: Hashable) -> Scene:
            return scene.reopened(groups=swapped_in(shown, row, group))

        name = f"Group {row + 1}"
        return Choice(f"groups-{row}", name, lambda s: s.value.groups[row], put, options, fold=fold)

    return [picker(row) for row in range(len(shown))] if len(options) > 2 else []


def group_count(scene: Scene) -> list[Control]:
    """How many groups are shown: more of the model's own if it has them, or else made-up ones."""
    offered = _groups_on_offer(scene)

    def put(scene: Scene, count: int) -> Scene:
        if not offered:
            return _with_made_up_groups(scene, count)
        return scene.reopened(groups=list(dict.fromkeys([*scene.value.groups, *offered]))[:count])

    counts = by_label(range(2, min(len(offered) or MOST_GROUPS, MOST_GROUPS) + 1))
    choice = Choice(
        "groups", "Number of groups", lambda s: len(s.value.groups), put, counts, fold=MORE
    )
    return [choice] if len(counts) > 1 else []


def pair_choices(
    groups: Sequence[Hashable], fold: str = MORE, sides: tuple[str, str] = SIDES
) -> list[Control]:
    """Which two of these groups are set against each other."""
    options = by_label(groups)

    def choice(side: int, name: str) -> Choice:
        def put(scene: Scene, group: Hashable) -> Scene:
            return scene.with_options(pair=tuple(swapped_in(scene.options["pair"], side, group)))

        return Choice(
            f"pair-{side}", name, lambda s: s.options["pair"][side], put, options, fold=fold
        )

    return [choice(side, name) for side, name in enumerate(sides)]


def preset_menu(scene: Scene) -> list[Control]:
    """Ready-made scenarios, where no real data would be swept away by one."""
    if scene.options["scenario"] is not None:
        return []
    options = {"Choose…": None, **PRESETS}
    # It reads as None in every scene, so it goes back to its prompt after each use.
    access = (lambda scene: None), (lambda scene, preset: scene.reopened(preset))
    return [Choice("presets", "Preset", *access, options, drawn_ahead=False)]


def _groups_on_offer(scene: Scene) -> list[Hashable]:
    if scene.value is scene.model:
        return []
    return list(dict.fromkeys([*whole_scenario(scene.model).groups, *scene.value.groups]))


def swapped_in(groups: Sequence[Hashable], place: int, group: Hashable) -> list[Hashable]:
    """Choosing a group that already has a place swaps the two."""
    swapped = [groups[place] if other == group else other for other in groups]
    swapped[place] = group
    return swapped


def _with_made_up_groups(scene: Scene, count: int) -> Scene:
    old = scene.value.select(scene.value.groups[:count])
    low, high = scene.options["window"]
    step = latent_step((low, high))
    means, sds = dict(old.means), dict(old.sds)
    names = (hue.title() for hue in (*HUES[len(means) :], *HUES) if hue.title() not in means)
    for row in range(len(means), count):
        name, place, spread = next(names), (0.58, 0.4, 0.52)[row - 2], (0.11, 0.13, 0.09)[row - 2]
        means[name] = nearest_step(low + place * (high - low), step)
        sds[name] = nearest_step(spread * (high - low), step)
    new = old.replace(means=means, sds=sds)
    pair = scene.options["pair"] if set(scene.options["pair"]) <= set(means) else None
    kept = {name: scene.options[name] for name in ("window", "skew_limit") if name in scene.options}
    return scene.reopened(new, pair=pair, **kept)
