"""The controls for each view of a scenario."""

from collections.abc import Callable

from ordviz.drawing.steps import latent_step
from ordviz.views.controls import (
    Choice,
    Control,
    Slider,
    button,
    by_label,
    option,
    uneven_slider,
    with_name,
)
from ordviz.views.scenario import parts as latent
from ordviz.views.scenario.sampling import MOST_SAMPLES
from ordviz.views.scenario.win import MOST_PAIRS
from ordviz.views.scene import Scene
from ordviz.views.wording import latent_number

_PAIR_STOPS = [*range(20), *range(20, 100, 5), *range(100, MOST_PAIRS + 1, 25)]
_SIZE_STOPS = [5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000]


def _main(scene: Scene) -> list[Control]:
    crowded = len(scene.value.groups) > 2
    return [
        *latent.preset_menu(scene),
        *latent.group_pickers(scene),
        *([latent.skew_slider(scene)] if scene.options["show"] == "both" else []),
        *latent.group_sliders(scene, "Means and spreads" if crowded else ""),
        *latent.threshold_sliders(scene),
        latent.link_choice(),
        latent.category_count(scene),
        *latent.group_count(scene),
        *latent.pair_choices(scene.value.groups),
    ]


def _skew(scene: Scene) -> list[Control]:
    pair = latent.pair_choices(scene.value.groups, "") if len(scene.value.groups) > 2 else []
    return [latent.skew_slider(scene), *latent.group_pickers(scene), *pair]


def _win(scene: Scene) -> list[Control]:
    return [
        *latent.group_pickers(scene),
        uneven_slider("pairs", "Pairs drawn", _PAIR_STOPS),
        button("draw-one", "Draw a pair", _drawing("pairs", 1, MOST_PAIRS)),
        button("draw-many", "Draw 1,000", _drawing("pairs", MOST_PAIRS, MOST_PAIRS)),
        *_truth(scene, folded=len(scene.value.groups) > 2),
    ]


def _sampling(scene: Scene) -> list[Control]:
    return [
        *latent.group_pickers(scene),
        uneven_slider("n", "People in each group", _SIZE_STOPS),
        uneven_slider("samples", "Samples drawn", range(1, MOST_SAMPLES + 1)),
        button("draw-one", "Draw a sample", _drawing("samples", 1, MOST_SAMPLES)),
        button("draw-many", "Draw 100", _drawing("samples", MOST_SAMPLES, MOST_SAMPLES)),
        Choice("scale", "Win probability", *option("scale"), by_label(["latent", "observed"])),
        *_truth(scene, folded=True),
    ]


def _scale_use(scene: Scene) -> list[Control]:
    window, group = scene.options["window"], scene.options["pair"][1]
    reach, step = (window[1] - window[0]) / 4, latent_step(window)

    def write_shift(shift: float) -> str:
        habit = "as the rest" if not shift else "stricter" if shift > 0 else "more generous"
        return with_name(group, f"shifted {latent_number(shift, window)} ({habit})")

    def write_stretch(stretch: float) -> str:
        habit = (
            "as the rest"
            if stretch == 1
            else "avoids the ends"
            if stretch > 1
            else "likes the ends"
        )
        return with_name(group, f"spaced ×{stretch:g} ({habit})")

    return [
        *latent.group_pickers(scene),
        Slider("shift", "Shift of thresholds", *option("shift"), -reach, reach, step, write_shift),
        Slider("stretch", "Spacing of thresholds", *option("stretch"), 0.4, 2, 0.02, write_stretch),
        *_truth(scene, folded=True, sides=("Against", "Own thresholds")),
    ]


def _truth(scene: Scene, folded: bool, sides: tuple[str, str] = latent.SIDES) -> list[Control]:
    return [
        *latent.group_sliders(scene, "Means and spreads" if folded else ""),
        *latent.threshold_sliders(scene),
        latent.link_choice(),
        *latent.pair_choices(scene.value.groups, sides=sides),
    ]


def _drawing(count: str, more: int, most: int) -> Callable[[Scene], Scene]:
    """Draw some more. Once there is no room for any, start again with new luck."""

    def draw(scene: Scene) -> Scene:
        if (drawn := scene.options[count]) < most:
            return scene.with_options(**{count: min(drawn + more, most)})
        return scene.with_options(**{count: more}, seed=scene.options["seed"] + 1)

    return draw


CONTROLS = {
    "main": _main,
    "skew": _skew,
    "win": _win,
    "sampling": _sampling,
    "scale_use": _scale_use,
}
