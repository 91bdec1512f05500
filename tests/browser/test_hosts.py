"""Live widgets on a page that is styled as VS Code's dark theme styles its outputs."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.lab import Notebook, settle

CELL = """import ipywidgets as w
import ordviz as ov
e = ov.explore()
controls = w.HBox([e.controls["means-1"], e.controls.number("skew"), e.controls["link"]])
guide = ov.explore(ov.dataset("happiness"), answer="happy", group="sex")
display(ov.explore(), guide, w.VBox([controls, e]))"""
# A dark page with pale text, and white behind each widget's output. ipywidgets stays light.
# The outputs leave JupyterLab's frame, so that its styles for them no longer apply.
VS_CODE_DARK = """() => {
    const output = (id, content, className = "") => {
        document.body.appendChild(Object.assign(document.createElement("div"), {id, className}));
        document.getElementById(id).append(content);
    };
    const [explorer, guide, inBox] = document.querySelectorAll(".ordviz");
    for (const entry of Object.entries({explorer, guide, box: inBox.closest(".widget-vbox")}))
        output(...entry, "cell-output-ipywidget-background");
    output("still", document.querySelector(".ordviz-still"));
    document.querySelector("#main").remove();
    document.body.className = "vscode-dark";
    document.head.appendChild(document.createElement("style")).textContent = `
        body.vscode-dark { background: #1f1f1f; color: #cccccc; font-family: sans-serif }
        .cell-output-ipywidget-background {
            background: white !important; margin: 12px 40px; padding: 4px 8px
        }`;
}"""
WHITE, DARK = "rgb(255, 255, 255)", "rgb(17, 17, 17)"
# axe gives no verdict on text in an SVG, so these are set as plain text on the same paper.
SPELL_OUT = """(root) => {
    const texts = [...root.querySelectorAll("text")].map((text) => getComputedStyle(text).fill);
    const ink = getComputedStyle(root);
    const named = ["ink", "muted", "red", "blue"].map((x) => ink.getPropertyValue(`--ordviz-${x}`));
    for (const color of named) {
        const line = root.appendChild(document.createElement("span"));
        [line.textContent, line.style.color] = ["Sample", color];
        if (!texts.includes(getComputedStyle(line).color)) line.remove();
    }
}"""


@pytest.fixture(scope="module")
def page(browser, server):
    with Notebook(browser, server, viewport={"width": 1366, "height": 3600}) as notebook:
        notebook.run(CELL)
        roots = notebook.page.locator(".ordviz")
        expect(roots).to_have_count(3)
        for root in roots.all():
            settle(root)
        notebook.page.evaluate(VS_CODE_DARK)
        yield notebook.page


def assert_readable(page, selector, including):
    """axe-core finds no text too faint, and has judged these words among the rest."""
    options = {"runOnly": ["color-contrast"]}
    found = Axe().run(page, context=selector, options=options).response
    faint, judged = (
        [node["html"] for rule in found[verdict] for node in rule["nodes"]]
        for verdict in ("violations", "passes")
    )
    assert not faint
    assert not [words for words in including if words not in "".join(judged)]


@pytest.mark.parametrize(
    ("output", "paper", "words"),
    [
        ("#explorer", DARK, "Preset"),
        ("#guide", DARK, "Download report"),
        ("#box", WHITE, "Blue: mean = 10"),
    ],
)
def test_an_explorer_matches_what_is_around_it(page, output, paper, words):
    explorer = page.locator(f"{output} .ordviz")
    settle(explorer)
    expect(explorer).to_have_css("background-color", paper)
    expect(page.locator(output)).to_have_css("background-color", paper)
    explorer.evaluate(SPELL_OUT)
    assert_readable(page, output, [words, "Present", "Sample"])


def test_the_still_is_readable_once_its_widget_has_gone(page):
    still = page.locator("#still .ordviz-still")
    expect(still).to_be_hidden()
    page.locator("#explorer").evaluate("(output) => (window.gone = output).remove()")
    still.locator("summary").click()
    assert_readable(page, "#still", ["This is how it was left", "<pre"])
    page.evaluate("document.body.prepend(gone)")
    # The picture brings its own paper, or its dark ink would be lost on the page.
    corner = still.locator("img").evaluate(
        """(image) => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.drawImage(image, 0, 0);
            return [...canvas.getImageData(0, 0, 1, 1).data];
        }"""
    )
    assert corner == [255, 255, 255, 255]
