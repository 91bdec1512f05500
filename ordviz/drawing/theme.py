"""Colours. Named ones follow the light or dark theme; category colours are the same in both."""

from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgb

# Name: (light, dark). Each of the hues can carry text on its own paper at a contrast of 4.5.
_NAMED = {
    "paper": ("#ffffff", "#111111"),
    "wash": ("#f3f4f6", "#22252a"),
    "grid": ("#dde0e5", "#3a3f47"),
    "muted": ("#5f6672", "#a6adb8"),
    "ink": ("#1c2128", "#eceff3"),
    "red": ("#c8420b", "#ff8a5b"),
    "blue": ("#0b6bb5", "#62b5f5"),
    "green": ("#00785a", "#3fd0a4"),
    "purple": ("#a2448b", "#eb9ad6"),
    "gold": ("#8c6a00", "#eccb52"),
}
THEMES = {
    theme: {name: pair[i] for name, pair in _NAMED.items()}
    for i, theme in enumerate(("light", "dark"))
}
HUES = ("red", "blue", "green", "purple", "gold")
_CATEGORY_RAMP = LinearSegmentedColormap.from_list(
    "categories", ["#574592", "#44799f", "#4aab98", "#a3d07c", "#f5dc72"]
)
_POLES = LinearSegmentedColormap.from_list(
    "poles", ["#8c510a", "#dfb86f", "#cfd2d6", "#72c3b5", "#01665e"]
)
VERDICT_COLORS = {"higher": "blue", "undecided": "muted", "lower": "red"}


def group_colors(groups: Sequence[Hashable]) -> list[str]:
    """A hue for each group, in order, except that a group named after a hue gets that hue."""
    names = [str(group).lower() for group in groups]
    free = [hue for hue in HUES if hue not in names] or list(HUES)
    unnamed = iter(range(len(names)))
    return [name if name in HUES else free[next(unnamed) % len(free)] for name in names]


def colors_among(everyone: Sequence[Hashable], groups: Sequence[Hashable]) -> list[str]:
    """The hues of some groups: the ones they have among everyone, if each there has its own.

    Hues go by name and not by row, so the same groups have the same ones in any explorer.
    """
    is_few = len(everyone) <= len(HUES) and set(groups) <= set(everyone)
    named = sorted(everyone if is_few else groups, key=str)
    hues = dict(zip(named, group_colors(named), strict=True))
    return [hues[group] for group in groups]


@cache
def two_pole_colors(sides: tuple[int, ...]) -> tuple[str, ...]:
    """Brown below the middle, grey at it and teal above, for answers on sides −1, 0 and 1."""
    reach = {side: sides.count(side) for side in (-1, 1)}
    steps = [*range(-reach[-1], 0), *[0] * sides.count(0), *range(1, reach[1] + 1)]
    longest = max(*reach.values(), 1)
    return tuple(to_hex(_POLES(0.5 + 0.5 * step / longest)) for step in steps)


@cache
def category_colors(count: int) -> tuple[str, ...]:
    """Dark to light from the lowest answer up, so the order survives any colour blindness."""
    return tuple(to_hex(rgba) for rgba in _CATEGORY_RAMP(np.linspace(0, 1, count)))


@cache
def text_color_on(fill: str) -> str:
    """Black or white, whichever reads better on a ``#rrggbb`` fill."""
    luminance = np.array(to_rgb(fill)) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    return "#111111" if luminance > 0.19 else "#ffffff"
