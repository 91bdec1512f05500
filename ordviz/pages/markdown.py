"""Markdown and Python as HTML. Tags in either show as typed."""

import mistune
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_markdown = mistune.create_markdown(escape=True)


def prose(text: str) -> Markup:
    """Plain Markdown, in which a dollar sign is no formula."""
    return Markup(_markdown(text))


def inline(text: str) -> Markup:
    """One line of Markdown, with no paragraph around it."""
    # The full stop keeps "1. " or "# " from opening a list or a heading.
    paragraph = str(prose("." + " ".join(text.split())))
    return Markup(paragraph.strip().removeprefix("<p>.").removesuffix("</p>"))


def python(source: str) -> Markup:
    """Code in colour."""
    formatter = HtmlFormatter(nowrap=True, classprefix="ordviz-py-")
    spans = Markup(highlight(source, PythonLexer(), formatter).rstrip())
    return Markup('<pre class="ordviz-python" tabindex="0">{}</pre>').format(spans)
