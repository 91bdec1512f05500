"""A regression as a table for a paper."""

import math
from itertools import pairwise

import pandas as pd

from ordviz.models.estimates import label_index, percent
from ordviz.models.paper import about_sampling, figure, one_line, p_value, paper_table, span
from ordviz.models.regression.model import Regression
from ordviz.models.regression.terms import Coefficient, named_coefficients


def regression_table(model: Regression) -> pd.DataFrame:
    """The table behind `Regression.table`."""
    level, named = percent(model.level), named_coefficients(model)
    columns = ["Estimate", "SE", f"{level} interval", "p"]
    labels = [_label(own) for own in named]
    rows = [[*_figures(x.estimate, x.se, x.lower, x.upper), p_value(x.p)] for x in named]
    if any(own.odds_ratio is not None for own in named):
        columns.append(f"Odds ratio ({level} interval)")
        for row, own in zip(rows, named, strict=True):
            ratio, lower, upper = (
                math.exp(min(x, 709)) for x in (own.estimate, own.lower, own.upper)
            )
            decimals = _decimals(min(upper - lower, 10 * lower))
            row.append(f"{figure(ratio, decimals)} ({span(lower, upper, decimals)})")
    cuts = [f"Threshold: {below} | {above}" for below, above in pairwise(model.categories)]
    rest = {"Intercept": model.coefficients.iloc[0]} if model.intercept else {}
    rest |= {name: own for name, (_, own) in zip(cuts, model.thresholds.iterrows(), strict=True)}
    rest |= {f"SD of the intercepts: {name}": own for name, own in model.random_sds.iterrows()}
    for name, own in rest.items():
        labels.append(name)
        rows.append(_figures(own["estimate"], own["se"], own["lower"], own["upper"]))
    notes = [
        f"Ordered {model.link} model of {model.answer_name}: {model.design.size(model.n)}.",
        "A positive estimate means higher answers.",
        "Effects on spread are on the log of the latent SD." * any(x.in_scale for x in named),
        "Effects are for the same unit, given its intercept." * bool(len(model.random_sds)),
        about_sampling(model.design, model.weighted),
    ]
    padded = (row + [""] * (len(columns) - len(row)) for row in rows)
    return paper_table(padded, label_index(map(one_line, labels), "Term"), columns, notes)


def _label(own: Coefficient) -> str:
    """Such as "temp = warm (vs cold)"."""
    label = (
        own.label.replace("`", "")
        if any(f"`{x}`" in own.label for x in own.predictors)
        else own.label
    )
    return label if own.baseline is None else f"{label} (vs {own.baseline})"


def _decimals(size: float) -> int:
    """Two, or enough for two digits of something so small."""
    return min(max(2, 1 - math.floor(math.log10(size))), 15) if 0 < size < math.inf else 2


def _figures(estimate: float, se: float, lower: float, upper: float) -> list[str]:
    decimals = _decimals(se)
    return [figure(estimate, decimals), figure(se, decimals), span(lower, upper, decimals)]
