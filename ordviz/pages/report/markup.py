"""HTML in which plain strings are always escaped."""

from collections.abc import Iterable, Sequence
from html import escape


class Markup(str):
    """HTML that is ready. Anything else put into an element is text."""


def tag(name: str, *parts: object, **attributes: str) -> Markup:
    """An element. Write ``class_`` for ``class``, and ``aria_label`` for ``aria-label``."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
    )
    inner = "".join(part if isinstance(part, Markup) else escape(str(part)) for part in parts)
    return Markup(f"<{name}{written}>{inner}</{name}>")


def paragraphs(*texts: str) -> list[Markup]:
    return [tag("p", text) for text in texts if text]


def table(caption: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    """A table whose first column names its rows. A wide one scrolls, by keyboard too."""
    head = tag("thead", tag("tr", *(tag("th", name, scope="col") for name in header)))
    body = (
        tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells))
        for name, *cells in rows
    )
    whole = tag("table", tag("caption", caption), head, tag("tbody", *body))
    return tag("div", whole, class_="table", tabindex="0", role="group", aria_label=caption)
