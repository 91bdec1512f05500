"""The guide: a form of choices about a file, beside the explorer of what follows from them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import traitlets

from ordviz.drawing.chart import STILL, Chart
from ordviz.errors import DataError
from ordviz.explorers.explorer import Explorer
from ordviz.explorers.frames import pack
from ordviz.explorers.guide.incoming import Incoming
from ordviz.explorers.guide.pair import pair_to_report
from ordviz.explorers.guide.session import GuideSession
from ordviz.explorers.source import program
from ordviz.explorers.still import Content
from ordviz.explorers.widget import Message, Widget
from ordviz.models.battery.model import Battery
from ordviz.models.comparison.model import Comparison
from ordviz.pages.report.page import report_page


class Guide(Widget):
    """From a survey file to a comparison, by pointing. Made by `explore` and `upload`.

    Attributes
    ----------
    value : Comparison, Battery, Paired or None
        The comparison on screen, if there is one. Assign to it, or follow it with ``observe``.
    error : str
        The message shown inside the guide, if the last input could not be used.

    Examples
    --------
    >>> import ordviz as ov
    >>> guide = ov.explore(ov.dataset("happiness"), answer="happy", group="sex")
    >>> guide.value.categories
    ('not too happy', 'pretty happy', 'very happy')
    >>> guide.choose(group="happy")
    >>> guide.value, guide.error
    (None, "Column 'happy' is both answer and group. Choose two columns.")
    >>> guide.undo()
    >>> "group='sex'" in guide.code()
    True
    >>> guide.close()
    """

    _session: GuideSession
    # Apart from the picture, so that 500 column names are not sent at each step of a slider.
    _form = traitlets.Bytes().tag(sync=True)

    def __init__(
        self, data: Any, view: str | None, controls: Sequence[str] | None, **options: Any
    ) -> None:
        self._session = GuideSession(data, view, controls, **options)
        self._incoming: Incoming | None = None
        self._explorer: Explorer | None = None
        self._described = self._session.form()
        super().__init__(self._session, "guide", _form=self._packed_form())

    @property
    def explorer(self) -> Explorer | None:
        """The explorer of the comparison, while there is one. It shares the guide's history."""
        if self._session.view is None or self.comm is None:
            return None
        if self._explorer is None or self._explorer.comm is None:
            self._explorer = Explorer(self._session)
        return self._explorer

    def choose(self, **columns: Any) -> None:
        """Pick columns as a person would: ``answer``, ``group``, ``paired``, ``weights``,
        ``counts``, ``cluster`` or ``strata``. ``cluster=...`` goes back to the default. A list
        as the ``answer`` shows those items together.
        """
        with self._changing():
            self._session.choose(**columns)

    def code(self) -> str:
        """Python that makes the comparison from the file, and opens the view on screen."""
        view, progress = self._session.shown, self._session.progress
        shown = self._value()
        making = f"comparison = {shown.to_code()}\n"
        is_the_datas = view.state.model is view.state.data
        if progress.choices and progress.prompt is None and is_the_datas:
            making = progress.choices.code(shown, progress.fit)
        return program(view, self._session.wanted, making=making)

    def close(self) -> None:
        """Free the guide, its explorer and the data."""
        if getattr(self, "comm", None) is not None:
            if self._explorer:
                self._explorer.close()
            self._form = b""
            super().close()
            self._session = GuideSession(None, None, None)
            self._described, self._incoming = {}, None

    def __repr__(self) -> str:
        choices = self._session.progress.choices
        return f"<ordviz guide: {choices.origin.name if choices else 'no file yet'}>"

    def _value(self) -> Any:
        return self._session.view and self._session.view.state.model

    def _still_content(self) -> Content:
        if self._session.view:
            return super()._still_content()
        prompt = self._session.progress.prompt
        assert prompt
        chart = Chart(STILL, prompt.title or "There is no comparison to show", prompt.text)
        return chart, [], ""

    def _packed_form(self) -> bytes:
        return pack([], level=1, parts=[part.describe() for part in self._described.values()])

    def _publish(self) -> None:
        with self.hold_sync():
            if self._described is not (form := self._session.form()):
                self._described = form
                self._form = self._packed_form()
            super()._publish()

    def _use(self, given: Message, buffers: list[memoryview]) -> None:
        if given["key"] == "upload":
            self._receive(given["value"], buffers)
        elif given["key"] == "report":
            self._reply(key="report", **self._report())
        else:
            super()._use(given, buffers)

    def _report(self) -> dict[str, str]:
        """About the groups on screen."""
        state, choices = self._session.shown.state, self._session.progress.choices
        if not isinstance(comparison := state.model, Comparison | Battery):
            raise DataError(
                "A report compares groups. For pairs, download the picture or the page."
            )
        present = set(getattr(comparison, "tally", comparison).groups)
        reference = state.reference if state.reference in present else None
        stem = Path(choices.origin.name).stem if choices and choices.origin.file else "ordviz"
        page = report_page(comparison, pair=pair_to_report(state), reference=reference)
        return {"name": f"{stem}-report.html", "text": page}

    def _receive(self, piece: Message, buffers: list[memoryview]) -> None:
        """Take in the start or a piece of an upload. The answer says whether more is wanted."""
        incoming, self._incoming = self._incoming, None
        if "name" in piece:
            incoming = Incoming(piece["name"], piece["size"])
        elif incoming is None or not buffers:
            raise DataError(
                "The upload was cut short. If the file is open in another program, close it "
                "there, and upload it again."
            )
        else:
            incoming.add(piece["offset"], buffers[0])
        if incoming.is_whole:
            self._session.open(incoming.file)
        else:
            self._incoming, self._ack["more"], self._session.failure = incoming, True, ""
