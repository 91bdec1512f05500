"""What questions and exercises share: a card of plain HTML that works with no kernel."""

from markupsafe import Markup

from ordviz.errors import DataError
from ordviz.explorers.assets import colors
from ordviz.models.display import without_math
from ordviz.pages.html import render


def card_colors() -> Markup:
    """CSS that gives cards the colours of the theme around them."""
    return Markup(colors(".ordviz-card"))


def checked_text(name: str, text: object) -> str:
    """An argument that must say something."""
    if not isinstance(text, str) or not text.strip():
        raise DataError(f"{name} must be some text, not {text!r}.")
    return text


class Card:
    """Shows itself in a notebook. A subclass gives its HTML in `html`."""

    def html(self) -> Markup:
        """The card alone, for a page that has its styles."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return str(render("card.html", card=without_math(self.html()), colors=card_colors()))
