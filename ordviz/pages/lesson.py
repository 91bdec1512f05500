"""A lesson's prose and formulas as HTML, and the page around them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import mistune
from latex2mathml.converter import convert as mathml
from markupsafe import Markup

from ordviz.pages.html import render
from ordviz.pages.markdown import python

# Sentences about running cells stand between these marks, which Jupyter does not show.
_NOTEBOOK_ONLY = re.compile(r"<!-- notebook -->.*?<!-- /notebook -->", re.DOTALL)


@dataclass(frozen=True)
class Heading:
    """A heading's level, its words with no markup, and the id that links lead to."""

    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Lesson:
    """The name of a lesson's page, its headings, and its cells: prose as HTML, code as source."""

    page: str
    headings: tuple[Heading, ...]
    cells: tuple[Markup | str, ...]

    @classmethod
    def from_cells(
        cls, page: str, cells: Sequence[tuple[str, str]], page_of: Callable[[str], str]
    ) -> "Lesson":
        """From each cell's kind and source. A link to a notebook leads to `page_of` it."""
        renderer = _Renderer(page_of)
        markdown = mistune.create_markdown(renderer=renderer, plugins=["table", "math"])
        made = tuple(
            source if kind == "code" else Markup(markdown(_NOTEBOOK_ONLY.sub("", source)))
            for kind, source in cells
        )
        return cls(page, tuple(renderer.headings), made)

    @property
    def title(self) -> str:
        return next((heading.text for heading in self.headings if heading.level == 1), self.page)


class _Renderer(mistune.HTMLRenderer):
    """Writes formulas as MathML, and notes each heading, so that the contents match the page."""

    def __init__(self, page_of: Callable[[str], str]) -> None:
        super().__init__()
        self.page_of = page_of
        self.headings: list[Heading] = []

    def heading(self, text: str, level: int, **attrs: object) -> str:
        words = Markup(text).striptags()
        anchor = "-".join(re.findall(r"\w+", words.lower()))
        if any(earlier.anchor == anchor for earlier in self.headings):
            anchor += f"-{len(self.headings)}"
        self.headings.append(Heading(level, words, anchor))
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        is_lesson = url.endswith(".ipynb") and "//" not in url
        return super().link(text, self.page_of(url) if is_lesson else url, title)

    def block_code(self, code: str, info: str | None = None) -> str:
        return str(python(code))

    def inline_math(self, text: str) -> str:
        return mathml(text)

    def block_math(self, text: str) -> str:
        return f'<div class="ordviz-formula" tabindex="0">{mathml(text, display="block")}</div>'


def lesson_page(
    lesson: Lesson, course: Sequence[Lesson], cells: Sequence[Markup], assets: Markup
) -> Markup:
    """One whole page. With the `assets` that its `cells` need, it also works alone."""
    at = course.index(lesson)
    return render(
        "lesson.html",
        lesson=lesson,
        course=course,
        cells=cells,
        assets=assets,
        before=course[at - 1] if at else None,
        after=course[at + 1] if at + 1 < len(course) else None,
    )
