"""Input to picture in the main explorer"""

import numpy as np

from tests.benchmarks.stopwatch import FIND_PEERS, handle, lab, steps, sweep
from tests.benchmarks.table import faster
from tests.browser.lab import Notebook
from tests.browser.slow_link import SlowLink

STACKS = {
    "ours": "import ordviz as ov\nov.explore()",
    "bqplot": FIND_PEERS + "from tests.benchmarks.peers import on_bqplot\non_bqplot()",
    "interact": FIND_PEERS + "from tests.benchmarks.peers import on_interact\non_interact()",
}
# Milliseconds from reaching a control to moving it. A finger needs one display frame at least.
WARNINGS = {"after a 250 ms hover": 250, "16 ms after a touch": 16, "with no warning": 0}
PAUSE_MS = 300  # between steps; with less, bqplot is still animating the step before


def first_move(page, warning_ms):
    """Before each try another slider is moved, which throws away any frames in hand."""
    times, mean = [], handle(page, "means-1")
    for turn in range(21):
        if handle(page, "skew").count():
            handle(page, "skew").hover()
            steps(handle(page, "skew"), [(-1) ** turn])
        page.wait_for_timeout(700)
        times += steps(mean, [(-1) ** turn], warning_ms=warning_ms)
        page.mouse.move(0, 0)
    return np.median(times)


def measure(browser, server, link=None):
    found = {}
    for stack, code in STACKS.items():
        if link:
            link.slow = False
        with Notebook(browser, server, port=link and link.port) as notebook:
            notebook.run(code)
            page = notebook.page
            page.locator(".ordviz-stage text, .peer-picture img, .bqplot svg").first.wait_for()
            page.wait_for_timeout(2000)
            if link:
                link.slow = True
            found[stack] = {"drag": sweep(handle(page, "means-1"), 20, PAUSE_MS, rounds=1)}
            if stack != "interact":
                found[stack] |= {name: first_move(page, ms) for name, ms in WARNINGS.items()}
    return found


def lines():
    with lab() as (browser, server), SlowLink(server.port) as link:
        for place, proxy, target in (("local", None, 5), ("80 ms, 5 Mbit/s", link, 25)):
            found = measure(browser, server, proxy)
            for work, kind, peer, goal in (
                ("Each step of a slider", "drag", "bqplot", target),
                ("Each step of a slider", "drag", "interact", None),
                *((f"First move {name}", name, "bqplot", 10 if proxy else 3) for name in WARNINGS),
            ):
                yield faster(
                    f"{work}, {place}", found["ours"][kind], {peer: found[peer][kind]}, goal
                )
