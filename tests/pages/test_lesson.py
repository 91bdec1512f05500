"""A notebook's prose as a page."""

import re

from markupsafe import Markup

from ordviz.course.notebooks import page_name
from ordviz.pages.lesson import Lesson, lesson_page


def lesson(*sources, page="01-one.html"):
    return Lesson.from_cells(page, [("markdown", source) for source in sources], page_name)


def page_of(here, course=None):
    return str(lesson_page(here, course or [here], here.cells, Markup()))


def test_prose_becomes_html():
    (html,) = lesson(
        "[Home](00-start.ipynb), [on](02-b.ipynb), [away](https://example.org/c.ipynb) and "
        "$\\mu_A$\n\n$$\n\\frac{1}{2}\n$$\n\n"
        "<!-- notebook -->\n\nPress Shift+Enter.\n\n<!-- /notebook -->"
    ).cells
    links = re.findall('href="(.*?)"', html)
    assert links == ["index.html", "02-b.html", "https://example.org/c.ipynb"]
    assert "<msub>" in html and "<mfrac>" in html
    assert "Shift" not in html and "$" not in html


def test_the_contents_lead_to_each_heading():
    sections = ["## Q & A", '## Why `x < 1` is "odd"', "## Try it", "## Try it"]
    html = page_of(lesson("# 1. Men vs. women", "```python\n## a comment\n```", *sections))
    anchors = re.findall('<h2 id="(.*?)"', html)
    assert len(set(anchors)) == 4
    assert re.findall('<li><a href="#(.*?)"', html) == anchors
    assert "<b>1</b><span>Men vs. women</span>" in html


def test_titles_stay_text_and_neighbours_are_linked():
    titles = ["# Start", "# 1. <img src=x> & {{ 7 * 7 }}", "No title"]
    course = [lesson(title, page=f"{at}.html") for at, title in enumerate(titles)]
    pages = [page_of(here, course) for here in course]
    assert [re.findall('<a rel="(.*?)" href="(.*?)"', html) for html in pages] == [
        [("next", "1.html")],
        [("prev", "0.html"), ("next", "2.html")],
        [("prev", "1.html")],
    ]
    assert "<title>1. &lt;img src=x&gt; &amp; {{ 7 * 7 }} · ordviz</title>" in pages[1]
    assert not any("<img" in html for html in pages)
