"""Retake the README's picture in real JupyterLab: python -m tests.browser.screenshot"""

import tempfile
from pathlib import Path

from tests.browser.lab import Notebook, Server, chromium

CELL = """c = ov.compare(ov.dataset("immigration"), "policy", "country")
e = ov.explore(c, groups=["Australia", "Ghana"])
e"""

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        chromium() as browser,
        Notebook(browser, server, device_scale_factor=1.5) as notebook,
    ):
        explorer = notebook.explore(CELL)
        explorer.locator(".ordviz-for-skew").wait_for()
        explorer.screenshot(path=Path(__file__).parents[2] / "docs/pictures/explorer.png")
