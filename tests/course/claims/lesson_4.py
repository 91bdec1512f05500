import numpy as np
import pandas as pd

import ordviz as ov
from ordviz.views.wording import INCOME_SKEWNESS
from tests.course.claims.words import signed


def claims(sexes, survey, towns, **_):
    women, men = (sexes.groups.loc[sex] for sex in ("female", "male"))
    shares = pd.crosstab(survey["sex"], survey["happy"], normalize="index")
    assert (shares.loc["female"] > shares.loc["male"]).tolist() == [True, False, True]
    lead = women["mean"] - men["mean"]
    assert 0 < lead < 1.96 * np.hypot(women["mean_se"], men["mean_se"])
    tie = -2 * lead / (women["sd"] ** 2 - men["sd"] ** 2)
    skewness = sexes.scenario().replace(skew=tie).skewness()
    assert round(skewness["female"], 1) == round(skewness["male"], 1)
    red, blue = ((towns.means[town], towns.sds[town]) for town in ("Red", "Blue"))
    towns_tie = -2 * (blue[0] - red[0]) / (blue[1] ** 2 - red[1] ** 2)
    marital = ov.compare(survey, "happy", "marital")
    wed, parted = (marital.groups.loc[status] for status in ("married", "divorced"))
    assert marital.versus("divorced").loc["married", "dominance"] == "higher"
    couples = marital.scenario(["married", "divorced"])
    recent = ov.compare(survey[survey["year"] >= 1996], "happy", "sex").scenario()
    assert recent.means["male"] > recent.means["female"]
    turn = recent.replace(skew=recent.reversal_skew("female", "male"))
    assert turn.skewness().abs().max() < INCOME_SKEWNESS
    far = couples.reversal_skew("married", "divorced")
    assert couples.replace(skew=far).skewness().abs().min() > 1e6
    return [
        f"{survey['year'].min()} and {survey['year'].max()}",
        f"{len(survey):,} people",
        f"{women['mean']:.3f} against {men['mean']:.3f}",
        f"{women['sd']:.3f} against {men['sd']:.3f}",
        f"p = {sexes.checks().loc['equal variances', 'p']:.3f}",
        f"mean ({blue[0]:g} against {red[0]:g})",
        f"spread (SD {blue[1]:g} against {red[1]:g})",
        f"about {signed(towns_tie)}",
        f"a skewness of about {INCOME_SKEWNESS:g}",
        f"a skew of {signed(tie)}",
        f"a skewness of about {signed(skewness.mean(), 1)}",
        f"{wed['mean'] - parted['mean']:.2f}, where women's was {lead:.2f}",
        f"a skew of about {signed(far, 0)}",
        "from 1996 on",
    ]
