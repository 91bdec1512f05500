"""A fit's coefficients, each with the predictors behind it and a name in plain words."""

import re
from typing import Any, NamedTuple

from ordviz.models.regression.model import Regression


class Coefficient(NamedTuple):
    name: str  # as in the fit's tables
    label: str
    predictors: tuple[str, ...]
    levels: dict[str, Any]  # the level that it stands for, of each predictor that has them
    in_scale: bool
    estimate: float
    se: float
    lower: float
    upper: float
    p: float
    odds_ratio: float | None


def named_coefficients(model: Regression) -> list[Coefficient]:
    """The slopes, and then the scale coefficients. An intercept is left out."""
    data, found = model.fitted.data, []
    has_odds = model.link == "logit" and not data.scale.design.names
    odds = model.odds_ratios()["estimate"].tolist() if has_odds else None
    for part, table in (
        (data.location, model.coefficients),
        (data.scale, model.scale_coefficients),
    ):
        in_scale = part is data.scale
        figures = table[["estimate", "se", "lower", "upper", "p"]].to_numpy()
        figures = figures[len(figures) - len(part.design.names) :].tolist()
        for term, columns in part.design.terms.items():
            predictors = part.terms.columns[term]
            for at in columns:
                name = part.design.names[at]
                levels = {
                    own: level
                    for own in predictors
                    for level in (model.predictors[own].levels or ())[1:]
                    if f"{own}[T.{level}]" in name or f"({own})[T.{level}]" in name
                }
                label = "spread: " * in_scale + _in_words(name)
                estimate, se, lower, upper, p = figures[at]
                ratio = odds[at] if odds else None
                found.append(
                    Coefficient(
                        name,
                        label,
                        predictors,
                        levels,
                        in_scale,
                        estimate,
                        se,
                        lower,
                        upper,
                        p,
                        ratio,
                    )
                )
    return found


def _in_words(name: str) -> str:
    """ "age:sex[T.male]" as "age × sex = male". What is inside brackets stays as typed."""
    pieces = re.split(r"(\[T\..*?\](?=:|$))", name)
    return "".join(
        f" = {piece[3:-1]}"
        if at % 2
        else re.sub(r"\bC\((.*?)(, (contr|levels).*)?\)$", r"\1", piece).replace(":", " × ")
        for at, piece in enumerate(pieces)
    )
