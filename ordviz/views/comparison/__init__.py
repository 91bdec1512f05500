"""The views of a comparison: its own, and those of a scenario for what-if work on its fit."""

from ordviz.views import scenario
from ordviz.views.comparison.answers import answers_chart
from ordviz.views.comparison.by_hand import by_hand_chart, few_groups, first_guess, window_for_both
from ordviz.views.comparison.intervals import intervals_chart
from ordviz.views.comparison.options import LIST_OPTIONS, telling_pair
from ordviz.views.comparison.poll import poll_chart
from ordviz.views.comparison.ranking import plausible_limit, ranking_chart
from ordviz.views.comparison.scores import even_scores, score_window, scores_chart
from ordviz.views.comparison.spread import spread_chart
from ordviz.views.comparison.summaries import summaries_chart
from ordviz.views.comparison.versus import middling_group, versus_chart
from ordviz.views.scene import View
from ordviz.views.wording import INCOME_SKEWNESS

_ANSWERS = LIST_OPTIONS | {"pair": telling_pair, "sort": "mean_score", "show": "both"}
_VERSUS = LIST_OPTIONS | {"reference": middling_group, "scale": "latent"}
_RANKING = LIST_OPTIONS | {"skew": 0.0, "plausible": INCOME_SKEWNESS, "skew_limit": plausible_limit}
_SUMMARIES = LIST_OPTIONS | {"x": "mean_score", "y": "mean", "method": "pearson"}
_SCORES = {"groups": None, "pair": telling_pair, "scores": even_scores, "window": score_window}
_BY_HAND = {"groups": few_groups, "scenario": first_guess, "window": window_for_both}

# The first view that suits a comparison is the one that it opens on.
VIEWS = [
    scenario.VIEWS[0],
    View("answers", "The answers", answers_chart, _ANSWERS),
    View("intervals", "The middle 95%", intervals_chart, LIST_OPTIONS | {"sort": "mean"}),
    View("spread", "Mean against spread", spread_chart, LIST_OPTIONS),
    View("versus", "All against one", versus_chart, _VERSUS),
    View("ranking", "The league table", ranking_chart, _RANKING),
    View("summaries", "Six summaries", summaries_chart, _SUMMARIES),
    View("scores", "Rescore the answers", scores_chart, _SCORES),
    View("by_hand", "Fit by hand", by_hand_chart, _BY_HAND),
    View("poll", "Poll the room", poll_chart, {"search": "", "pair": telling_pair}),
    *scenario.VIEWS[1:],
]
