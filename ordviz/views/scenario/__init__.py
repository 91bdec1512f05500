"""The views of a scenario. A comparison has them too, for what-if work on its fit."""

from ordviz.views.scenario.main import main_chart
from ordviz.views.scenario.options import SCENARIO_OPTIONS, has_two_groups, skew_limit
from ordviz.views.scenario.sampling import sampling_chart
from ordviz.views.scenario.scale_use import scale_use_chart, telling_shift
from ordviz.views.scenario.skew import skew_chart
from ordviz.views.scenario.win import win_chart
from ordviz.views.scene import View

_WITH_SKEW = SCENARIO_OPTIONS | {"skew_limit": skew_limit}
_PAIRS = {"pairs": 10, "seed": 0}
_SURVEYS = {"n": 50, "samples": 30, "scale": "latent", "seed": 0}
_HABITS = {"shift": telling_shift, "stretch": 1.0}

VIEWS = [
    View("main", "The whole picture", main_chart, _WITH_SKEW | {"show": "both"}, has_two_groups),
    View("skew", "Skew the scale", skew_chart, _WITH_SKEW, has_two_groups),
    View("win", "What a win probability is", win_chart, SCENARIO_OPTIONS | _PAIRS, has_two_groups),
    View("sampling", "Sampling error", sampling_chart, SCENARIO_OPTIONS | _SURVEYS, has_two_groups),
    View(
        "scale_use",
        "Using the scale differently",
        scale_use_chart,
        SCENARIO_OPTIONS | _HABITS,
        has_two_groups,
    ),
]
