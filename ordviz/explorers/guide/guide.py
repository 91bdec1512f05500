"""The guide: a form of choices about a file, beside the explorer of what follows from them."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import traitlets

from ordviz.errors import DataError, describe_error
from ordviz.explorers.guide import form
from ordviz.explorers.guide.choices import Choices
from ordviz.explorers.guide.columns import ROLES, named_columns
from ordviz.explorers.guide.incoming import Incoming
from ordviz.explorers.guide.origin import Origin
from ordviz.explorers.guide.result import Result
from ordviz.models.comparison.model import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ordviz.explorers.explorer import Explorer

PRESETS = (*ROLES, "order", "exclude")
Message = dict[str, Any]


class Guide(widgets.Box):
    """From a survey file to a comparison, by pointing. Made by `explore` and `upload`.

    Attributes
    ----------
    value : Comparison or None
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
    >>> guide.choose(group="marital")
    >>> "group='marital'" in guide.code()
    True
    >>> guide.close()
    """

    value = traitlets.Any()
    error = traitlets.Unicode()

    def __init__(
        self, data: Any, view: str | None, controls: Sequence[str] | None, **options: Any
    ) -> None:
        presets = {name: options.pop(name) for name in PRESETS if name in options}
        sheet = options.pop("sheet", None)
        # Faults in the call itself are raised, before any widget exists.
        self._result = result = Result(view, controls, options)
        self._choices = choices = (
            None if data is None else Choices(Origin.open(data, sheet), **presets)
        )
        self._incoming: Incoming | None = None
        self._made: Comparison | None = None  # what the choices give
        self._turn = 0  # rises with each new file, since input names columns by their position
        # Input arrives on another thread than the one that runs the user's cells.
        self._lock = RLock()
        layout = widgets.Layout()
        self._form = form.Form(layout=layout, _dom_classes=["ordviz-form"])
        super().__init__([self._form], layout=layout, _dom_classes=["ordviz", "ordviz-guide"])
        self._form.on_msg(self._on_message)
        result.on_refit = self._follow_refit
        self._update(lambda: self._adopt(choices))

    @property
    def explorer(self) -> "Explorer | None":
        """The explorer of the comparison, while there is one."""
        return self._result.explorer

    def choose(self, **columns: Any) -> None:
        """Pick the ``answer``, ``group``, ``weights`` or ``counts`` column, as a person would."""
        if self._choices is None:
            raise DataError("There are no columns to choose from yet. Upload a file first.")
        choices, named = self._choices, named_columns(self._choices.origin, columns)
        self._update(lambda: choices.choose(**named))

    def figure(self, theme: str = "light") -> "Figure":
        """The picture on screen as a matplotlib Figure."""
        return self._shown().figure(theme)

    def code(self) -> str:
        """Python that makes the comparison from the file, and opens the view on screen."""
        shown = self._shown().scene.model
        if self._choices is None or not self._is_from_choices:
            return self._result.code(f"comparison = {shown.to_code()}")
        return self._result.code(self._choices.code(shown))

    def save_html(self, path: str | PathLike[str], controls: Sequence[str] | None = None) -> Path:
        """Write the view on screen as one file that needs no kernel. It holds counts, not rows."""
        return self._shown().save_html(path, controls)

    def close(self) -> None:
        """Free the guide, every widget in it, and the data."""
        if getattr(self, "comm", None) is None:
            return
        with self._lock:
            super().close()
            self._result.clear()
            self._form.close()
            self.layout.close()
            self._choices = self._incoming = None

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        still = {"image/svg+xml": self._result.still(self._form.state["message"])}
        return super()._repr_mimebundle_(**kwargs) | still

    def __repr__(self) -> str:
        return f"<ordviz guide: {self._choices.origin.name if self._choices else 'no file yet'}>"

    @property
    def _is_from_choices(self) -> bool:
        shown, made = self._result.comparison, self._made
        return shown is not None and made is not None and shown.counts.equals(made.counts)

    def _shown(self) -> "Explorer":
        if self.explorer is None:
            message = self._form.state["message"]
            raise DataError(f"There is no comparison yet. {self.error or message['text']}")
        return self.explorer

    @traitlets.validate("value")
    def _show_assigned(self, proposal: Any) -> Any:
        value = proposal.value
        if value is self._result.comparison:
            return value
        if not isinstance(value, Comparison | None):
            raise DataError(
                f"A guide's value is what ov.compare returns, not a {type(value).__name__}. "
                "To open other data, call ov.explore on it."
            )
        with self._lock:
            if value is None:
                self._result.clear()
            else:
                self._result.show(value)
            self._made = None
            prompt = form.PROMPTS["assigned" if value else "cleared"]
            self._publish({"message": prompt, "back": self._back()}, describe=False)
        return value

    def _follow_refit(self) -> None:
        """The explorer has controls of its own that change the fit, or even the counts."""
        with self._lock:
            if (shown := self._result.comparison) is self.value:
                return
            if shown is not None and self._choices and self._is_from_choices:
                self._choices.keep_fit_of(shown)
                self._publish(form.describe_result(shown))
            elif self._made is not None:
                self._publish({"message": form.PROMPTS["edited"], "back": self._back()})
            self.value = shown

    def _on_message(self, _: form.Form, message: Message, buffers: list[memoryview]) -> None:
        reply: Message = {"ticket": message["ticket"]}
        try:
            with self._lock:
                reply |= self._answer(message, buffers)
        except Exception as error:
            reply["problem"] = describe_error(error)
        finally:
            self._form.send(reply | {"revision": self._form.state["revision"]})

    def _answer(self, message: Message, buffers: list[memoryview]) -> Message:
        action = message["action"]
        if action == "code":
            return {"code": self.code()}
        if action == "report":
            self._shown()
            choices = self._choices if self._is_from_choices else None
            stem = Path(choices.origin.name).stem if choices and choices.origin.file else "ordviz"
            question = choices.origin.wording(choices.columns.answer) if choices else ""
            return {"name": f"{stem}-report.html", "page": self._result.report(question)}
        if action in ("upload", "piece", "unreadable"):
            return {"more": self._receive(message, buffers)}
        if message["turn"] == self._turn:
            self._update(lambda: self._act(message))
        return {}

    def _receive(self, message: Message, buffers: list[memoryview]) -> bool:
        """Take in the start or a piece of an upload, and say whether more of it is wanted."""

        def take() -> bool:
            incoming, self._incoming = self._incoming, None
            if message["action"] == "upload":
                incoming = Incoming(message["name"], message["size"])
            elif incoming is None or message["action"] == "unreadable":
                raise DataError(
                    "The upload was cut short. If the file is open in another program, close it "
                    "there, and upload it again."
                )
            else:
                incoming.add(message["offset"], buffers[0])
            if incoming.is_whole:
                self._open(Origin.open(incoming.file, None))
            else:
                self._incoming = incoming
            return not incoming.is_whole

        self._update(take)
        return self._incoming is not None

    def _act(self, message: Message) -> None:
        choices, action = self._choices, message["action"]
        if choices is None or action == "back":
            return
        if action == "sheet":
            self._open(choices.origin.on_sheet(choices.origin.sheets[message["at"]]))
        elif action == "choose":
            choices.choose(**{message["role"]: form.entries(choices.origin)[message["at"]]})
        elif message["about"] == form.entries(choices.origin).index(choices.columns.answer):
            choices.edit(action, message.get("key", ""), message.get("onto", ""))

    def _open(self, origin: Origin) -> None:
        self._adopt(self._choices.carried_to(origin) if self._choices else Choices(origin))

    def _adopt(self, choices: Choices | None) -> None:
        menus = form.describe_menus(choices.origin) if choices else {}
        self._choices, self._turn = choices, self._turn + 1
        self._form.menus = menus | {"turn": self._turn}

    def _update(self, change: Callable[[], bool | None]) -> None:
        """Make a change, and show what follows. A change returns True if it is not yet complete."""
        with self._lock:
            try:
                if change():
                    return
            except Exception as error:
                outcome = self._failure(error) | {"back": self._back()}
            else:
                try:
                    outcome = self._outcome()
                except Exception as error:
                    outcome = self._failure(error)
            self._made = self._result.comparison
            self._publish(outcome)
            self.value = self._result.comparison

    def _outcome(self) -> Message:
        choices = self._choices
        if choices is not None:
            choices.check_answers()
        if choices is None or choices.missing:
            self._result.clear()
            return {"message": form.PROMPTS[(choices and choices.missing) or "file"]}
        if not choices.arrangement.is_settled:
            counted = choices.tally()
            self._result.clear()
            asking = {"message": form.PROMPTS["order"], "isAsking": True}
            return asking | form.describe_people(int(counted.people.sum()), counted.left_out)
        comparison = choices.compare()
        self._result.show(comparison)
        return form.describe_result(comparison)

    def _failure(self, error: Exception) -> Message:
        self._result.clear()
        return {"message": {"title": "", "text": describe_error(error)}, "isError": True}

    def _back(self) -> str:
        return f"Back to {self._choices.origin.name}" if self._choices else ""

    def _publish(self, outcome: Message, describe: bool = True) -> None:
        state: Message = {"message": None, "turn": self._turn, "hasResult": bool(self.explorer)}
        state["revision"] = self._form.state.get("revision", 0) + 1
        if self._choices and describe:
            state["choices"] = form.describe_choices(self._choices)
        self._form.state = state | outcome
        self.children = [self._form, *filter(None, [self.explorer])]
        self.error = outcome["message"]["text"] if outcome.get("isError") else ""
