"""Round numbers for sliders and for the ends of axes."""

import math


def round_step(size: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is no greater than ``size``."""
    power = math.floor(math.log10(size) + 1e-9)
    return next(step for m in (5, 2, 1) if (step := float(f"{m}e{power}")) <= size * (1 + 1e-8))


def latent_step(window: tuple[float, float]) -> float:
    """A slider step that moves a mark by two or three pixels."""
    return round_step((window[1] - window[0]) / 110)


def without_noise(value: float) -> float:
    """The short decimal that some arithmetic stands for.

    Examples
    --------
    >>> without_noise(3 * 0.1)
    0.3
    """
    return float(f"{value:.12g}")


def nearest_step(value: float, step: float) -> float:
    """The multiple of ``step`` that is nearest to the value."""
    return without_noise(round(value / step) * step)


def step_above(value: float, step: float) -> float:
    """The least multiple of ``step`` that is no less than the value."""
    return without_noise(math.ceil(value / step - 1e-9) * step)


def step_below(value: float, step: float) -> float:
    """The greatest multiple of ``step`` that is no greater than the value."""
    return without_noise(math.floor(value / step + 1e-9) * step)
