"""A regression's views. It opens on the first."""

from ordviz.views.regression.effects import Effects
from ordviz.views.regression.latent import Latent
from ordviz.views.regression.league import UnitLeague
from ordviz.views.regression.probabilities import Probabilities
from ordviz.views.regression.superiority import Superiority

VIEWS = [Latent, Probabilities, Effects, Superiority, UnitLeague]
