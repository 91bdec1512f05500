"""Surveys on a scale of 0 to 10 whose true top boxes and net promoter scores are known.

`python -m tests.models.comparison.box_studies` prints how often the intervals hold the truth.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from ordviz.core.clusters.clustering import Clustering
from ordviz.core.groups.boxes import Boxes
from ordviz.core.variance import Sample

CUTS = np.linspace(-2.2, 1.2, 10)
TOP, NET = 1.0 * (np.arange(11) >= 9), 1.0 * (np.arange(11) >= 9) - (np.arange(11) <= 6)


class Study(NamedTuple):
    people: int  # in each group
    means: tuple[float, float] = (0.0, 0.3)
    spread_of_weights: float = 0.0
    clusters: int = 0  # in each group, of uneven sizes, with 30% of the latent variance
    shared: bool = False  # whether the two groups have the same clusters


STUDIES = {
    "15 a group": Study(15),
    "40 a group, 3% promoters": Study(40, (-1.1, -0.9)),
    "40 a group, 90% promoters": Study(40, (2.1, 1.8)),
    "60 a group, uneven weights": Study(60, spread_of_weights=1.0),
    "200 a group, uneven weights, 3% promoters": Study(200, (-1.1, -0.9), 1.0),
    "10 uneven clusters a group": Study(200, clusters=10),
    "30 uneven clusters a group, 3% promoters": Study(600, (-1.1, -0.9), clusters=30),
    "30 shared clusters, weights": Study(600, spread_of_weights=0.7, clusters=30, shared=True),
}


def coverage(study, surveys, seed=0):
    """Of a top box, its difference, a net score and its difference. Each survey is two groups."""
    rng, groups = np.random.default_rng(seed), 2 * surveys
    group = np.arange(groups).repeat(study.people)
    latent, clustering = rng.normal(size=len(group)), None
    if count := study.clusters:
        within = rng.choice(count, len(group), p=np.arange(1, count + 1) / sum(range(count + 1)))
        ids = np.unique(
            (group // 2 if study.shared else group) * count + within, return_inverse=True
        )[1]
        latent = 0.7**0.5 * latent + 0.3**0.5 * rng.normal(size=ids.max() + 1)[ids]
    cell = group * 11 + np.searchsorted(CUTS, latent + np.array(study.means)[group % 2])
    ones, weights = np.ones(len(cell)), rng.lognormal(0, study.spread_of_weights, len(cell))
    people, *sums = (np.bincount(cell, weights**k, groups * 11).reshape(-1, 11) for k in range(3))
    if count:
        clustering = Clustering.of(cell, (groups, 11), ones, weights, [ids], None)
    sample = Sample.of(people, tuple(sums) if study.spread_of_weights else None, clustering)
    shares = np.diff(special.ndtr(CUTS - np.array(study.means)[:, None]), prepend=0, append=1)
    found, first = [], np.arange(0, groups, 2)
    for scores in (TOP, NET):
        boxes, (a, b) = Boxes(sample, scores), shares @ scores
        own, gaps = boxes.by_group(0.95)[first], boxes.differences(first, first + 1, 0.95)
        found += [
            np.mean((x[:, 2] <= true) & (true <= x[:, 3])) for x, true in ((own, a), (gaps, a - b))
        ]
    return np.array(found)


if __name__ == "__main__":
    for name, study in STUDIES.items():
        print(
            f"| {name} |",
            *(
                f"{x:.1%} |"
                for x in np.mean([coverage(study, 100, seed) for seed in range(20)], axis=0)
            ),
        )
