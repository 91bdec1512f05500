"""`Question`: choose first, then see what your choice gets right or wrong."""

from collections.abc import Mapping

from ordviz.course.cards import Card, checked_text, inline, prose
from ordviz.errors import DataError, listing


class Question(Card):
    """A multiple-choice question. End a cell with it.

    It lives in the browser, so it still works after the kernel has stopped, and records nothing.

    Parameters
    ----------
    prompt : str
        The question. All text is Markdown; HTML and dollar signs show as typed.
    options : dict
        Each option, in the order shown, with the feedback for someone who chooses it.
    answer : str
        The right option.
    predict : bool
        Ask for a guess, and invite the student to try the next cell before the reveal.

    Examples
    --------
    >>> import ordviz as ov
    >>> ov.Question(
    ...     "Which summary needs only the order of the answers?",
    ...     {"The mean": "It needs a score for each.", "The median": "It only sorts them."},
    ...     answer="The median",
    ... )
    Which summary needs only the order of the answers?
      ( ) The mean
      ( ) The median
    """

    def __init__(
        self, prompt: str, options: Mapping[str, str], answer: str, *, predict: bool = False
    ) -> None:
        self.prompt, self.predict = checked_text("prompt", prompt), predict
        if not isinstance(options, Mapping) or len(options) < 2:
            raise DataError(
                "options must be a dict of two or more options, each with its feedback, such as "
                f'{{"Yes": "Because…", "No": "But…"}}, not {options!r:.80}.'
            )
        self.options = {
            str(option): checked_text(f"The feedback for {option!r}", feedback)
            for option, feedback in options.items()
        }
        self.answer = str(answer)
        if self.answer not in self.options:
            raise DataError(f"answer must be one of {listing(list(self.options))}, not {answer!r}.")

    def html(self) -> str:
        kind, button, nudge = (
            ("Predict", "Reveal", "Find out below, then come back.")
            if self.predict
            else ("Check yourself", "Check", "")
        )
        return (
            '<form class="ordviz-card ordviz-question" autocomplete="off"><fieldset>'
            f'<legend><span class="ordviz-kind">{kind}</span>{prose(self.prompt)}</legend>'
            f'<div aria-live="polite">{"".join(map(self._option, self.options))}</div></fieldset>'
            '<p class="ordviz-choose">Choose one before you read on.</p>'
            f'<details class="ordviz-reveal"><summary><b>{button}</b> {nudge}</summary>'
            "Choose another option to see its feedback.</details></form>"
        )

    def _option(self, option: str) -> str:
        state, verdict = ("right", "✓ Yes.") if option == self.answer else ("wrong", "✗ No.")
        # Hidden in place, so that a viewer that strips style sheets gives nothing away.
        return (
            f'<div class="ordviz-option ordviz-{state}">'
            f'<label><input type="radio" name="choice"><span>{inline(option)}</span></label>'
            '<div class="ordviz-feedback" style="display:none">'
            f"{prose(f'**{verdict}** {self.options[option]}')}</div></div>"
        )

    def __repr__(self) -> str:
        return "\n  ( ) ".join([self.prompt, *self.options])
