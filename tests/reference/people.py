"""Simulated people, for the tests of formulas."""

import numpy as np
import pandas as pd


def people(n=400, answers=4, seed=0):
    """The answer `y` rises with `x` (0 to 10), `z` (normal) and being in group `g` = B."""
    random = np.random.default_rng(seed)
    x, z, g = random.uniform(0, 10, n), random.normal(size=n), random.choice(list("ABC"), n)
    latent = 0.25 * x + 0.4 * z + 0.5 * (g == "B") + random.normal(size=n)
    y = np.digitize(latent, np.quantile(latent, np.arange(1, answers) / answers)) + 1
    return pd.DataFrame({"x": x, "z": z, "g": g, "h": random.choice(list("uv"), n), "y": y})
