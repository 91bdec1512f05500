"""Timing input to picture inside the page."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.browser.lab import Server, chromium

# Frames are painted as soon as they are ready, so no stack is timed waiting for the display.
UNTHROTTLED = "--disable-frame-rate-limit", "--disable-gpu-vsync"
FIND_PEERS = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})\n"

# One step for each sign: a key press, or for a list its next option. A step ends once the picture
# for that input has been laid out and painted.
_STEPS = """async (input, [signs, pause, warning]) => {
    const output = input.closest(".jp-OutputArea-output");
    const canvas = output.querySelector(".ordviz");
    const peer = () => {
        const picture = output.querySelector(".peer-picture");
        return picture.querySelector("img")?.src ?? picture.textContent;
    };
    const times = [];
    if (warning) {
        input.dispatchEvent(new PointerEvent("pointermove", {bubbles: true}));
        await new Promise((resolve) => setTimeout(resolve, warning));
    }
    for (const sign of signs) {
        const before = canvas ? null : peer();
        const ready = () =>
            canvas ? canvas.dataset.state !== "waiting" : peer() && peer() !== before;
        const start = performance.now();
        if (input instanceof HTMLSelectElement) {
            input.selectedIndex = (input.selectedIndex + sign + input.length) % input.length;
            input.dispatchEvent(new Event("change", {bubbles: true}));
        } else {
            const key = sign > 0 ? "ArrowRight" : "ArrowLeft";
            input.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        }
        if (!ready()) await new Promise((resolve) => {
            const watch = new MutationObserver(() => ready() && resolve(watch.disconnect()));
            watch.observe(output, {subtree: true, childList: true, attributes: true});
        });
        await output.querySelector(".peer-picture img")?.decode();
        await new Promise((resolve) => requestAnimationFrame(() => {
            const {port1, port2} = new MessageChannel();
            port1.onmessage = resolve;
            port2.postMessage(0);
        }));
        times.push((performance.now() - start) / 1000);
        await new Promise((resolve) => setTimeout(resolve, pause));
    }
    return times;
}"""


@contextmanager
def lab():
    """A browser and a server."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        chromium(*UNTHROTTLED) as browser,
    ):
        yield browser, server


def handle(page, key):
    """A slider of ours, or of ipywidgets."""
    return page.locator(f".ordviz-for-{key} :is([type=range], .noUi-handle)")


def steps(control, signs, pause_ms=30, warning_ms=0):
    """Seconds from each input to its picture. The pointer may arrive `warning_ms` beforehand."""
    return control.evaluate(_STEPS, [signs, pause_ms, warning_ms])


def sweep(control, each_way=20, pause_ms=30, rounds=3):
    """The median over moves out and back, begun a second after the pointer arrives."""
    control.hover(force=True)
    control.page.wait_for_timeout(1000)
    return np.median(steps(control, ([1] * each_way + [-1] * each_way) * rounds, pause_ms))
