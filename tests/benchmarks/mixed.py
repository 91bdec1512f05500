"""Random intercepts, beside R's clmm

R takes over ten minutes on these, so they run only when named: python -m tests.benchmarks mixed
Both sides are timed by CPU, so that the machine need not be left idle for that long.
"""

import subprocess
import sys
import time
from functools import partial

import ordviz as ov
from tests.benchmarks.fits import time_r
from tests.benchmarks.table import faster, in_mb, in_ms, line, plain, seconds

CROSSED = "rating ~ service + (1 | lecturer) + (1 | student)"
# The name in mixed.R, the dataset, the formula, and how many times faster than R it should be.
FITS = [
    ("lecturer", "lectures", "rating ~ service + (1 | lecturer)", 300),
    ("crossed", "lectures", CROSSED, 40),
    ("patient", "arthritis", "score ~ treatment + month + baseline + (1 | patient)", 10),
]
_PEAK = f"""
import resource, sys, ordviz as ov
ov.fit({CROSSED!r}, ov.dataset("lectures")).summary()
unit = 1 if sys.platform == "darwin" else 1024
print(unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def with_errors(formula, rows):
    m = ov.fit(formula, rows)
    return m.coefficients, m.thresholds, m.random_sds


def lines():
    frames = {name: ov.dataset(name) for name in ("lectures", "arthritis")}
    r = time_r(frames, "mixed.R")
    for name, data, formula, target in FITS:
        ours = seconds(partial(with_errors, formula, frames[data]), time.process_time)
        work = f"`{data}`, `{formula[formula.index('(') :]}`".replace("|", r"\|")
        yield faster(work, ours, {"clmm": r.get(name)}, target)
    peak = int(subprocess.check_output([sys.executable, "-c", _PEAK]))
    result = "met" if peak < 500e6 else "missed"
    yield line("Crossed: the whole process's memory", in_mb(peak), "", "", "under 500 MB", result)
    lecturers = ov.compare(frames["lectures"], "rating", "lecturer")
    yield plain("`league`, 1,128 groups", in_ms(seconds(lecturers.league)))
    league = lecturers.league()
    yield plain("`at`, one amount of pooling", f"{1000 * seconds(lambda: league.at(0.4)):.2f} ms")
