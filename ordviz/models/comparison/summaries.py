"""A comparison's tables of figures by group."""

import numpy as np
import pandas as pd

from ordviz.core.arrays import Floats
from ordviz.core.groups.fit import GroupFit
from ordviz.core.intervals import share_intervals, wald_interval, wilson_interval
from ordviz.models.comparison.table import GroupTable
from ordviz.models.estimates import label_index, probability_table


def fitted_shares(table: GroupTable, fit: GroupFit, shares: Floats, level: float) -> pd.DataFrame:
    """The table behind `Comparison.probability_intervals`."""
    se, alone = fit.probability_errors(), ~fit.placed
    stretch, df = table.sample.caution(np.arange(len(shares))[:, None])
    unseen = table.totals[fit.placed].sum(axis=0) == 0
    bounds = share_intervals(shares, stretch * se, level, unseen, df)
    # Nothing shows that such a group's clusters are worth more than one answer each.
    sizes = table.clustering.sizes if table.clustering else table.sample.effective_size
    bounds[:, alone] = wilson_interval(shares[alone], sizes[alone, None], level)
    return probability_table(table.index, table.categories, shares, se, bounds)


def summarise_groups(table: GroupTable, fit: GroupFit, level: float) -> pd.DataFrame:
    """The table behind `Comparison.groups`."""
    mean, sd = fit.link.mean_sd(fit.location, fit.scale)
    mean_se, log_sd_se = fit.mean_errors()
    stretch, df = table.sample.caution(np.arange(len(mean)))
    mean_lower, mean_upper = wald_interval(mean, stretch * mean_se, level, df)
    sd_lower, sd_upper = np.exp(wald_interval(np.log(sd), stretch * log_sd_se, level, df))
    latent_low, latent_high = fit.middle_95()
    median = (table.shares_above > 0.5 + 1e-12).sum(axis=1)
    scores = table.scores
    columns = {
        "n": table.people.sum(axis=1).astype(np.int64),
        "mean": mean,
        "mean_se": mean_se,
        "mean_lower": mean_lower,
        "mean_upper": mean_upper,
        "sd": sd,
        "sd_se": sd * log_sd_se,
        "sd_lower": sd_lower,
        "sd_upper": sd_upper,
        "latent_low": latent_low,
        "latent_high": latent_high,
        "mean_score": scores[0] + table.shares_above @ np.diff(scores),
        "median": label_index(table.categories).array[median],
        "median_score": scores[median] if (scores % 1).any() else scores[median].astype(np.int64),
        "top_share": table.shares[:, -1],
        "top_two_share": table.shares[:, -2:].sum(axis=1),
    }
    return pd.DataFrame(columns, index=table.index)
