"""Memory in long use"""

from tests.benchmarks.stopwatch import lab
from tests.benchmarks.table import at_most, in_mb
from tests.browser.lab import Notebook, settle, slider

KERNEL = "[__import__('gc').collect(), __import__('psutil').Process().memory_info().rss][1]"
MOVES = """async (handle, count) => {
    const canvas = handle.closest(".ordviz");
    for (let step = 0; step < count; step++) {
        const key = step % 100 < 50 ? "ArrowRight" : "ArrowLeft";
        handle.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        do await new Promise(setTimeout); while (canvas.dataset.state !== "exact");
    }
}"""
FLAT = 1.1


def sizes(notebook):
    tools = notebook.page.context.new_cdp_session(notebook.page)
    notebook.page.wait_for_timeout(1000)
    for _ in range(2):
        tools.send("HeapProfiler.collectGarbage")
    return notebook.evaluate(KERNEL), tools.send("Runtime.getHeapUsage")["usedSize"]


def growth(notebook, work, act, warm_up, count, target=FLAT):
    act(warm_up)
    before = sizes(notebook)
    act(count)
    for place, old, new in zip(("kernel", "page"), before, sizes(notebook), strict=True):
        yield at_most(f"After {count:,} {work}: {place}", new, "before", old, target, in_mb)


def lines():
    with lab() as (browser, server), Notebook(browser, server) as notebook:
        explorer = notebook.explore("e = ov.explore()\ne")

        def update(count):
            for key in ("means-0", "means-1") * (count // 200):
                slider(explorer, key).evaluate(MOVES, 100)
            settle(explorer)

        def reopen(count):
            for _ in range(count):
                slider(notebook.explore("e.close()\ne = ov.explore()\ndisplay(e)"), "skew").hover()

        yield from growth(notebook, "updates", update, 200, 2000)
        yield from growth(notebook, "explorers opened and closed", reopen, 10, 200)
