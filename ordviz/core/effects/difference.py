"""The difference between a random member of one group and one of another."""

import numpy as np

from ordviz.core.arrays import Floats
from ordviz.core.effects.winning import latent_win
from ordviz.core.links import LOGIT, PROBIT, Link


def difference_density(link: Link, gap: float, scales: Floats, at: Floats) -> Floats:
    """The density of y*_A − y*_B, as the slope of the chance that it exceeds each value."""
    half_step = 1e-4 * scales.max()
    below, above = latent_win(link, gap - at + [[half_step], [-half_step]], scales[0], scales[1])
    return np.maximum(below - above, 0) / (2 * half_step)


def shortcut(link: Link) -> tuple[Link, float]:
    """Agresti and Kateri's rule: the win probability is about ``curve.cdf(shrink * β)``."""
    curve = PROBIT if link is PROBIT else LOGIT
    return curve, 1 / np.sqrt(2) if link.skewness == 0 else 1.0


def exact_and_shortcut(link: Link, means: Floats, sds: Floats) -> tuple[float, float]:
    """A's latent win probability over B, and the shortcut's, with β in units of the pooled SD."""
    location, scale = link.location_scale(means, sds)
    curve, shrink = shortcut(link)
    coefficient = (means[0] - means[1]) / np.sqrt((scale**2).mean())
    exact = latent_win(link, location[0] - location[1], scale[0], scale[1])
    return float(exact), float(curve.cdf(shrink * coefficient))
