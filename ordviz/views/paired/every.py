"""The views of paired answers."""

from ordviz.views.paired.moves import Moves

VIEWS = [Moves]
