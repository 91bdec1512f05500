"""The main view: the hidden scale, the answers, the skewed scale and who wins."""

from ordviz.drawing.chart import Box, Chart, Room
from ordviz.drawing.layout import Part
from ordviz.drawing.marks import Text
from ordviz.drawing.text import percent
from ordviz.frozen import FrozenMapping
from ordviz.views.controls import Control
from ordviz.views.scenario import controls
from ordviz.views.scenario.changes import changes_part
from ordviz.views.scenario.meters import win_sentence, wins_part
from ordviz.views.scenario.reversing import means_sentence, reversal_readout
from ordviz.views.scenario.rows import curves_and_bars
from ordviz.views.scenario.skewed import skewed_part
from ordviz.views.scenario.what_if import WhatIf
from ordviz.views.view import NoOptions
from ordviz.views.wording import called, quoted


class Main(WhatIf[NoOptions]):
    """Latent curves cut into answers, the answers' probabilities, and the same curves on a skewed
    scale, with both win probabilities and the skew at which the means reverse.
    """

    name, title = "main", "The whole picture"
    shared = (*WhatIf.shared, "skew_limit")
    editable = (*WhatIf.editable, "answers", "skew", "skew_limit")
    panels = "curves", "answers", "skewed", "wins", "changes"
    selections = FrozenMapping({"both": panels, "answers": ("curves", "answers", "changes")})

    def sentences(self) -> tuple[str, str]:
        """They speak only of the panels on show, so as to give nothing away."""
        areas = "Each answer’s share is the area under a curve between two thresholds."
        detail = means_sentence(self) if "skewed" in self.visible else areas
        if "wins" in self.visible:
            return win_sentence(self.value, self.pair, self.unit), detail
        return self._widest_gap(), detail

    def parts(self, room: Room) -> list[list[Part]]:
        has_twin = "curves" in self.visible
        skewed = [skewed_part(self, room, "skewed", is_a_twin=has_twin)]
        if room.is_still and has_twin and not self.value.skew:
            skewed = []
        wins = wins_part(self, self._write_reversal, 74)
        if self.is_cramped(room, 430 if room.width >= 632 else 570):
            wins = wins_part(self)
        return [curves_and_bars(self, room), [*skewed, wins], changes_part(self, room)]

    def offer(self) -> list[Control]:
        skew = controls.skew_slider(self.value.skew, self.with_skew, self.skew_limit)
        return [
            *controls.preset_menu(self),
            *controls.group_pickers(self),
            *([skew] if "skewed" in self.visible else []),
            *controls.group_sliders(self),
            *controls.scale_controls(self),
            controls.answer_count(self),
            *controls.group_count(self),
            *controls.pair_controls(self),
        ]

    def _widest_gap(self) -> str:
        shares = self.value.latent.probabilities[self.pair_rows]
        k = int(abs(shares[0] - shares[1]).argmax())
        names = zip(shares[:, k], called(self.pair, as_people=True), strict=True)
        first, second = (f"{percent(share)} of {name}" for share, name in names)
        opening = "In the fit, " * self.is_as_fitted
        return f"{opening}{first} and {second} answer {quoted(self.value.categories[k])}."

    def _write_reversal(self, chart: Chart, box: Box) -> None:
        value, note = reversal_readout(self)
        name, size = ("Means reverse at skew", 18) if len(value) < 9 else ("Reversing skew", 15)
        chart.notes += [
            Text(box.left, box.top + 8, name, align="left"),
            Text(box.right, box.top + 8, value, size=size, align="right", bold=True),
        ]
        chart.write(note, box._replace(top=box.top + 21, height=50), size=13, color="muted")
