"""The views of a regression, fitted or stated."""

from ordviz.views.regression import options
from ordviz.views.regression.effects import effects_chart, opening_contrast
from ordviz.views.regression.latent import latent_chart
from ordviz.views.regression.latent_options import LATENT_OPTIONS, stated_window
from ordviz.views.regression.probabilities import (
    bands_are_legible,
    opening_place,
    probabilities_chart,
)
from ordviz.views.regression.superiority import opening_pair, superiority_chart
from ordviz.views.scene import View

_PROBABILITIES = {
    "predictor": options.opening_predictor,
    "at": options.nothing_held,
    "others": "typical",
    "cumulative": False,
    "merge": options.nothing_merged,
    "refit": False,
    "bands": bands_are_legible,
    "place": opening_place,
    "window": stated_window,
}
_EFFECTS = {"predictor": options.opening_predictor, "contrast": opening_contrast, "show": "both"}
_SUPERIORITY = {"predictor": options.opening_predictor, "pair": opening_pair, "method": "exact"}

VIEWS = [
    View("latent", "The hidden line", latent_chart, LATENT_OPTIONS),
    View(
        "probabilities",
        "Chances of each answer",
        probabilities_chart,
        _PROBABILITIES,
        options.has_predictors,
    ),
    View("effects", "Effects", effects_chart, _EFFECTS, options.has_estimates),
    View("superiority", "Who is higher", superiority_chart, _SUPERIORITY, options.has_estimates),
]
