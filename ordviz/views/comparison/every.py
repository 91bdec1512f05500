"""A comparison's views. It opens on the first that suits it."""

from typing import Any

from ordviz.views.comparison.answers import Answers
from ordviz.views.comparison.by_hand import ByHand
from ordviz.views.comparison.intervals import Intervals
from ordviz.views.comparison.league import GroupLeague
from ordviz.views.comparison.poll import Poll
from ordviz.views.comparison.ranking import Ranking
from ordviz.views.comparison.scores import Scores
from ordviz.views.comparison.spread import Spread
from ordviz.views.comparison.summaries import Summaries
from ordviz.views.comparison.versus import Versus
from ordviz.views.scenario.every import VIEWS as WHAT_IF_VIEWS

_OWN = [Answers, Intervals, Spread, Versus, Ranking, GroupLeague, Summaries, Scores, ByHand, Poll]
VIEWS: list[Any] = [WHAT_IF_VIEWS[0], *_OWN, *WHAT_IF_VIEWS[1:]]
