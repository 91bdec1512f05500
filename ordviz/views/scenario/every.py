"""A scenario's views. It opens on the first."""

from ordviz.views.scenario.main import Main
from ordviz.views.scenario.power import Planning
from ordviz.views.scenario.repeats import Repeats
from ordviz.views.scenario.sampling import Sampling
from ordviz.views.scenario.scale_use import ScaleUse
from ordviz.views.scenario.skew import Skew
from ordviz.views.scenario.win import Win

VIEWS = [Main, Skew, Win, Sampling, ScaleUse, Repeats, Planning]
