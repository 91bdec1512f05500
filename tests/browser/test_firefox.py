"""One pass in Firefox, through what browsers are most apt to do differently."""

from math import hypot
from statistics import NormalDist
from xml.etree import ElementTree

import nbformat
from matplotlib.image import imread
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.lab import Server

CELLS = [
    """import ordviz as ov
from pathlib import Path
e = ov.explore()
e.observe(lambda _: Path("value").write_text(str(e.value.means["Blue"])), "value")
e.save_html("saved.html", controls=["means-1"])
e""",
    "ov.upload()",
]
ANSWERS = {"Disagree": (11, 23), "Neutral": (17, 13), "Agree": (29, 7)}
IS_SETTLED = """const {state, fitted} = arguments[0].dataset;
return state === "exact" && fitted === "true" """
IS_IDLE = """const panel = window.jupyterapp?.shell.currentWidget;
return panel?.sessionContext?.session?.kernel?.status === "idle"
    && !document.querySelector("#jupyterlab-splash")"""


def until(driver, condition):
    return WebDriverWait(driver, 60, poll_frequency=0.05).until(lambda _: condition())


class Screen:
    """An explorer or a guide on the page."""

    def __init__(self, driver, selector=".ordviz"):
        self.driver = driver
        self.root = until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector))

    def find(self, selector):
        return until(self.driver, lambda: self.root.find_element(By.CSS_SELECTOR, selector))

    def settle(self):
        until(self.driver, lambda: self.driver.execute_script(IS_SETTLED, self.root))

    def press(self, name):
        self.root.find_element(By.XPATH, f".//button[.='{name}']").click()

    def number(self, key):
        return float(self.find(f".ordviz-for-{key} [type=number]").get_property("value"))

    def texts(self):
        script = "return [...arguments[0].querySelectorAll('text')].map((x) => x.textContent)"
        return self.driver.execute_script(script, self.find(".ordviz-stage"))

    def drag(self, selector, dx):
        target = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", target)
        hand = ActionChains(self.driver, duration=30).click_and_hold(target)
        hand.move_by_offset(dx // 2, 0).move_by_offset(dx // 2, 0).release().perform()
        self.settle()

    def download(self, button, path):
        self.press(button)
        # Firefox holds the name with an empty file until the whole has come.
        until(self.driver, lambda: path.exists() and path.stat().st_size)
        return path


def move_blue(screen):
    """By its slider and then by its grip. Returns the mean that it ends at."""
    screen.settle()
    for selector in (".ordviz-for-means-1 [type=range]", ".ordviz-handle[data-control='means-1']"):
        before = screen.number("means-1")
        screen.drag(selector, 30)
        mean = screen.number("means-1")
        assert mean > before
        win = NormalDist(0, hypot(15, 30)).cdf(mean)
        assert f"above one from Red {win:.0%}" in " ".join(screen.texts())
    return mean


def present(screen):
    driver = screen.driver
    screen.press("Present")
    screen.find(".ordviz-pager")
    screen.settle()
    assert driver.execute_script("return document.fullscreenElement") == screen.root
    assert driver.execute_script(
        "return arguments[0].scrollHeight <= innerHeight && arguments[0].scrollWidth <= innerWidth",
        screen.root,
    )
    ActionChains(driver).send_keys(Keys.PAGE_DOWN, "h").perform()
    assert screen.find(".ordviz-page-title").text.startswith("2/")
    assert screen.texts()[0] == "What do you expect?"
    screen.press("Leave")
    until(driver, lambda: not driver.execute_script("return document.fullscreenElement"))
    screen.settle()
    assert screen.texts()[0].startswith("A random person from Blue")


def upload_and_report(guide, folder):
    rows = [
        f"{team},{answer}"
        for answer, counts in ANSWERS.items()
        for team, count in zip(("Sales", "Support"), counts, strict=True)
        for _ in range(count)
    ]
    (folder / "teams.csv").write_text("\n".join(["team,opinion", *rows]))
    guide.find("[type=file]").send_keys(str(folder / "teams.csv"))
    guide.find(".ordviz-stage text")
    guide.settle()
    assert guide.find(".ordviz-answers").text.split() == [
        word for answer, counts in ANSWERS.items() for word in (answer, str(sum(counts)))
    ]
    guide.driver.get(guide.download("Download report", folder / "teams-report.html").as_uri())
    assert "Sales 11 17 29 57" in guide.driver.find_element(By.TAG_NAME, "main").text


def test_one_pass(firefox, tmp_path):
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, tmp_path / "pass.ipynb")
    with Server(tmp_path) as server:
        firefox.get(f"http://127.0.0.1:{server.port}/lab/tree/pass.ipynb?token={server.token}")
        until(firefox, lambda: firefox.execute_script(IS_IDLE))
        firefox.execute_script("return jupyterapp.commands.execute('notebook:run-all-cells')")

        explorer = Screen(firefox, ".ordviz:not(.ordviz-guide)")
        guide = Screen(firefox, ".ordviz-guide")
        mean = move_blue(explorer)
        until(firefox, lambda: (tmp_path / "value").read_text() == str(mean))
        present(explorer)
        drawing = ElementTree.parse(explorer.download("SVG", tmp_path / "ordviz.svg"))
        assert list(drawing.getroot().itertext()) == explorer.texts()
        assert imread(explorer.download("PNG", tmp_path / "ordviz.png"))[..., :3].std() > 0.1
        upload_and_report(guide, tmp_path)

    firefox.get((tmp_path / "saved.html").as_uri())
    saved = Screen(firefox)
    move_blue(saved)
    present(saved)
