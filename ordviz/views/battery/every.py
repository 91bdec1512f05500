"""A battery's views. It opens on the first that suits it."""

from typing import Any

from ordviz.views.battery.gaps import Gaps
from ordviz.views.battery.items import Items

VIEWS: list[Any] = [Gaps, Items]
