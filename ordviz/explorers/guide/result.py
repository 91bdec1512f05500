"""The explorer inside a guide, which stays on the same view as the comparison changes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ordviz.checks import one_of
from ordviz.drawing import svg
from ordviz.drawing.chart import MARGIN, WIDE, Box, Chart
from ordviz.errors import DataError, FitError, listing
from ordviz.explorers.explorer import Explorer
from ordviz.explorers.source import brief_call
from ordviz.models.comparison.model import Comparison
from ordviz.pages.report import report_page
from ordviz.views.comparison import VIEWS
from ordviz.views.offered import checked_names
from ordviz.views.scene import Scene

_OPENING = "answers"  # the data as given, which needs no fit and shows a slip in the order at once
_ABOUT_GROUPS = ("groups", "pair", "reference")


class Result:
    """Holds an explorer while there is a comparison, and remembers its view while there is none."""

    def __init__(
        self, view: str | None, controls: Sequence[str] | None, options: dict[str, Any]
    ) -> None:
        self._view = one_of("view", view or _OPENING, [known.name for known in VIEWS])
        if unknown := [x for x in options if all(x not in known.options for known in VIEWS)]:
            raise DataError(
                "With data, explore takes answer, group, weights, counts, order, exclude, sheet "
                f"and the options of a view, not {listing(unknown)}."
            )
        self._controls, self._options = controls, options
        self._last: Scene | None = None
        self.explorer: Explorer | None = None
        self.on_refit: Callable[[], None] = lambda: None

    @property
    def comparison(self) -> Comparison | None:
        return self.explorer.scene.model if self.explorer else None

    def report(self, subtitle: str) -> str:
        """The report, about the pair or the reference group that the view is about."""
        assert self.explorer
        scene = self.explorer.scene
        about = {name: scene.options.get(name) for name in ("pair", "reference")}
        return report_page(scene.model, subtitle=subtitle, **about)

    def show(self, comparison: Comparison) -> None:
        scene = self._scene_for(comparison)
        if self.explorer:
            self.explorer.unobserve(self._on_value, "value")
            try:
                self.explorer.show_scene(scene)
            finally:
                self.explorer.observe(self._on_value, "value")
        else:
            wanted = checked_names(scene, self._controls)
            self.explorer = Explorer(scene, wanted, switchable=wanted is None)
            self.explorer.observe(self._on_value, "value")

    def _on_value(self, _: object) -> None:
        self.on_refit()

    def clear(self) -> None:
        if self.explorer:
            self._last = self.explorer.scene
            self.explorer.close()
            self.explorer = None

    def code(self, making: str) -> str:
        """A whole program, from statements that make ``comparison``."""
        assert self.explorer
        body = f"{making}\ne = {brief_call(self.explorer.scene, 'comparison')}\ne\n"
        pandas = "import pandas as pd\n" if "pd.DataFrame(" in body else ""
        return f"import ordviz as ov\n{pandas}\n{body}"

    def still(self, message: dict[str, str]) -> str:
        """The picture for viewers with no kernel, or else what the guide is waiting for."""
        if self.explorer:
            return svg.document(self.explorer.scene.chart())
        chart = Chart(WIDE, message["title"] or "There is no comparison to show")
        chart.write(message["text"], Box(MARGIN, 34, WIDE - 2 * MARGIN, 76), color="muted")
        return svg.document(chart)

    def _scene_for(self, comparison: Comparison) -> Scene:
        before = self.explorer.scene if self.explorer else self._last
        name = before.view.name if before else self._view
        # The caller's options may name groups, so they serve the first comparison only.
        options, self._options = self._options, {}
        if not any(view.name == name and view.suits(comparison) for view in VIEWS):
            return Scene.open(comparison, _OPENING)
        if before is None:
            return Scene.open(comparison, name, **options)
        # Axes are settled afresh, and a ghost of other answers would mislead.
        before = replace(before, ghost=None)
        if before.model.counts.index.equals(comparison.counts.index):
            kept = {x: before.options[x] for x in _ABOUT_GROUPS if x in before.options}
            with suppress(DataError, FitError, KeyError):
                scene = before.reopened(comparison, **kept)
                scene.chart()
                return scene
        return Scene.open(comparison, name)
