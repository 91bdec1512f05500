"""Timing, and the rows of the tables that the benchmarks print."""

import time

import numpy as np

HEADER = "| Work | Ours | Peer | Ratio | Target | Result |\n|---|---|---|---|---|---|"


def seconds(work, clock=time.perf_counter):
    """The median of the runs that fit in two seconds, as fits.R takes it."""

    def once():
        start = clock()
        work()
        return clock() - start

    first = once()
    return (
        first if first > 5 else np.median([once() for _ in range(int(np.clip(2 / first, 3, 50)))])
    )


def in_ms(duration):
    return f"{1000 * duration:,.{1 if duration < 0.1 else 0}f} ms"


def line(*cells):
    return "| " + " | ".join(cells) + " |"


def faster(work, ours, peers, target=None):
    """Against the fastest of the peers that were timed."""
    goal = f"{target}× faster" if target else ""
    timed = {name: duration for name, duration in peers.items() if duration is not None}
    if not timed:
        return line(work, in_ms(ours), "needs R", "", goal, "not measured")
    name = min(timed, key=timed.get)
    ratio = timed[name] / ours
    times = max(ratio, 1 / ratio)
    words = f"{times:,.{2 if times < 2 else 1}f}× {'faster' if ratio >= 1 else 'slower'}"
    result = "" if target is None else "met" if ratio >= target else "missed"
    return line(work, in_ms(ours), f"{name} {in_ms(timed[name])}", words, goal, result)


def at_most(work, ours, name, base, target=None, shown=in_ms):
    goal = f"at most {target}×" if target else ""
    result = "" if target is None else "met" if ours <= target * base else "missed"
    ratio = f"{ours / base:,.2f}×"
    return line(work, shown(ours), f"{name} {shown(base)}", ratio, goal, result)


def plain(work, figure):
    """A figure with nothing to set it against."""
    return line(work, figure, "", "", "", "")


def in_mb(size):
    return f"{size / 1e6:,.1f} MB"
