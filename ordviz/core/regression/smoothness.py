"""Whether a function of one number has a slope, and that slope, found only by calling it."""

from collections.abc import Callable

import numpy as np

from ordviz.core.arrays import Floats, Integers

_SUSPECTS = 16
_PIECES = 512
_ZOOMS = 5  # which narrow a stretch by 10¹²


def has_slope(curve: Callable[[Floats], Floats], values: Floats) -> bool:
    """False if any column of `curve` jumps or rises vertically within the range of `values`.

    A corner, as in max(x, 0), is no obstacle. Stretches where the curve is NaN are passed over.
    """
    points = np.union1d(values, np.linspace(values.min(), values.max(), 257))
    heights = curve(points)
    size = np.nan_to_num(np.abs(heights)).max(axis=0)
    low, high, column = _sharpest_bends(points, heights)
    each = np.arange(len(column))

    def along(x: Floats) -> Floats:
        inside = np.clip(x, points[0], points[-1]).ravel()
        return curve(inside).reshape(*x.shape, -1)[each, :, column]

    for _ in range(_ZOOMS):
        x = np.linspace(low, high, _PIECES + 1, axis=1)
        sharpest = np.nan_to_num(np.abs(np.diff(along(x), 2))).argmax(axis=1)
        low, high = x[each, sharpest], x[each, sharpest + 2]
    reach = np.maximum(2 * (high - low), 1e-13 * np.abs(low))
    around = along(low[:, None] + np.outer(reach, [0, -1, 1, -64, 64]))
    near, far = np.abs(around[:, 1:] - around[:, :1]).reshape(-1, 2, 2).max(axis=2).T
    # With a slope, a step 64 times as long rises about 64 times as far.
    return not (near > far / 32 + 1e-11 * size[column]).any()


def _sharpest_bends(points: Floats, heights: Floats) -> tuple[Floats, Floats, Integers]:
    """The points on either side of each, and its column."""
    widths, spread = np.diff(points)[:, None], np.ptp(np.nan_to_num(heights), axis=0)
    bends = np.diff(np.diff(heights, axis=0) / widths, axis=0) * np.minimum(widths[1:], widths[:-1])
    bends = np.nan_to_num(np.abs(bends) / np.where(spread, spread, 1))
    worst = np.argpartition(bends, -_SUSPECTS, axis=None)[-_SUSPECTS:]
    at, column = np.unravel_index(worst, bends.shape)
    return points[at], points[at + 2], column


def slopes_at(curve: Callable[[Floats, Integers], Floats], values: Floats, seen: Floats) -> Floats:
    """Each row's slope at its value, shape (n, width). `curve` takes values and whose they are.

    A step that suits most rows is too long for some, as for log(x + 1) at 0 when x runs to
    millions. So each row's is shortened until its slope holds still. `seen` are the values in the
    data, which set the first step.
    """
    least, most = min(values.min(), seen.min()), max(values.max(), seen.max())
    usual = np.subtract(*np.percentile(seen, [75, 25])) or most - least
    step, rows = np.maximum(1e-5 * usual, 1e-11 * np.abs(values)), np.arange(len(values))

    def secants() -> tuple[Floats, Floats]:
        x = np.clip(values[rows] + np.outer([1, -1], step[rows]), least, most)
        above, below = np.split(curve(x.ravel(), np.tile(rows, 2)), 2)
        return (above - below) / (x[0] - x[1])[:, None], above

    slopes, heights = secants()
    size = np.nan_to_num(np.abs(heights)).max(axis=0)
    for _ in range(10):
        step /= 16
        rows = rows[step[rows] > 1e-14 * np.abs(values[rows])]
        if not len(rows):
            break
        finer = secants()[0]
        rounding = 1e-14 * (size + np.abs(finer * values[rows, None])) / step[rows, None]
        moved = ~(np.abs(finer - slopes[rows]) <= 1e-6 * np.abs(finer) + rounding).all(axis=1)
        rows = rows[moved]
        slopes[rows] = finer[moved]
    return slopes
