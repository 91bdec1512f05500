"""Input to picture in every view, against the main explorer"""

import numpy as np

import ordviz as ov
from ordviz.views.controls import Choice, Slider
from ordviz.views.opening import open_view, views_of
from tests.benchmarks.stopwatch import lab, steps, sweep
from tests.benchmarks.table import at_most, plain
from tests.browser.lab import Notebook, centre, settle, slider

MODELS = {
    "scenario": "ov.explore().value",
    "52 groups": "ov.compare(ov.dataset('immigration'), 'policy', 'country')",
    "1,128 groups": "ov.compare(ov.dataset('lectures'), 'rating', 'lecturer')",
    "health": "ov.fit('health ~ age + sex + degree', ov.dataset('health'))",
}
COUNT_STEPS = """(canvas) => {
    window.drawn = window.missed = 0;
    const move = () => canvas.dataset.state === "waiting" ? missed++ : drawn++;
    canvas.addEventListener("pointermove", (event) => event.buttons && move());
}"""


def scenes():
    """(name, the model's code, scene) for each view; a scenario's views are timed on it alone."""
    shared = views_of(eval(MODELS["scenario"])).values()
    for name, code in MODELS.items():
        model = eval(code, {"ov": ov})
        for view in views_of(model).values():
            if view.suits(model) and (name == "scenario" or view not in shared):
                yield f"`{view.name}`, {name}", code, open_view(model, view.name)


def timed_slider(control, element):
    first, last = control.limits
    room = last - control.position
    if room < 3:
        steps(element, [-1] * min(8, last - first))
    return sweep(element, min(max(room, 3), 15))


def timed_choice(explorer, element):
    times = []
    for turn in range(7):
        element.hover(position={"x": 10 + turn, "y": 5})
        explorer.page.wait_for_timeout(500)
        times += steps(element, [(-1) ** turn])
        settle(explorer)
    return np.median(times)


def drag_at_display_rate(explorer, grip):
    """How many pointer moves, 16 ms apart, found their frame in hand and how many did not."""
    page, (x, y) = explorer.page, centre(grip.locator("path"))
    explorer.evaluate(COUNT_STEPS)
    page.mouse.move(x, y)
    page.wait_for_timeout(300)
    page.mouse.down()
    for offset in (*range(0, 60, 3), *range(60, -60, -3)):
        page.mouse.move(x + offset, y + offset)
        page.wait_for_timeout(16)
    page.mouse.up()
    return page.evaluate("[drawn, missed]")


def lines():
    with lab() as (browser, server), Notebook(browser, server) as notebook:
        main = sweep(slider(notebook.explore("e = ov.explore()\ne"), "means-1"))
        drawn = missed = 0
        for name, code, scene in scenes():
            explorer = notebook.explore(f"e.close()\ne = ov.explore({code}, {scene.name!r})\ne")
            controls = [
                c for c in scene.controls.values() if not c.fold and getattr(c, "drawn_ahead", True)
            ]
            sliders = [c for c in controls if isinstance(c, Slider)]
            if sliders:
                time = timed_slider(sliders[0], slider(explorer, sliders[0].key))
                yield at_most(f"{name}: slider `{sliders[0].key}`", time, "main", main, 2)
            elif choice := next((c for c in controls if isinstance(c, Choice)), None):
                time = timed_choice(explorer, explorer.locator(f".ordviz-for-{choice.key} select"))
                yield at_most(f"{name}: list `{choice.key}`", time, "main", main)
            if (grip := explorer.locator(".ordviz-handle").last).count():
                key = grip.get_attribute("data-control")
                yield at_most(f"{name}: grip `{key}`", sweep(grip, 5), "main", main, 2)
                drawn, missed = np.add((drawn, missed), drag_at_display_rate(explorer, grip))
        yield plain(
            "Pointer moves drawn at once, over all those drags", f"{drawn} of {drawn + missed}"
        )
