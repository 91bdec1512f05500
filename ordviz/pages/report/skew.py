"""Whether a skew could reverse two groups' latent means, said no more firmly than it is known."""

from ordviz.drawing.text import number
from ordviz.models.scenario import Scenario
from ordviz.pages.report.findings import Findings
from ordviz.views.wording import skew_number

_MOST_QUOTED = 10  # the digits of a greater skewness would mean nothing


class SkewFindings:
    """For a pair in which both groups have latent figures."""

    def __init__(self, findings: Findings) -> None:
        self._findings, self._comparison = findings, findings.comparison
        self._reversal = reversal = self._comparison.reversal(*findings.pair)
        self._ahead, self._behind = findings.name(reversal.ahead), findings.name(reversal.behind)

    def sentence(self) -> str:
        reversal, comparison = self._reversal, self._comparison
        if comparison.equal_variance or any(x.kind == "two categories" for x in comparison.notes):
            return (
                "No skew can reverse the latent means in this fit, but only because it gives "
                "every group the same spread. That is an assumption, not a finding."
            )
        if not reversal.lead_is_clear:
            return (
                "The gap between the two latent means may be chance, so there is no clear lead "
                "for a skew to reverse."
            )
        lead = f"In this fit {self._ahead} has the higher latent mean"
        if not reversal.plausible:
            return f"{lead}, and no plausible skew reverses this."
        if reversal.uncertain:
            return (
                f"{lead}. A plausible skew might reverse this, but the data cannot tell: that "
                "rests on a gap between the two spreads that may be chance."
            )
        return f"{lead}, but a plausible skew is enough to put {self._behind} ahead."

    def detail(self) -> str:
        """Where the fitted means tie, and what that rests on."""
        skew, skewness = self._reversal.skew, self._reversal.skewness
        if not skew or skewness is None or not all(abs(x) <= _MOST_QUOTED for x in skewness):
            return ""
        findings = self._findings
        ahead, behind = (number(x, 1 if abs(x) >= 1 else 2) for x in skewness)
        spreads = " and ".join(
            f"{number(x['sd'])} ({number(x['sd_lower'])} to {number(x['sd_upper'])}) for {name}"
            for name, x in zip((findings.a, findings.b), findings.figures, strict=True)
        )
        return (
            f"The fitted means would tie if the {'low' if skew < 0 else 'high'} end of the scale "
            f"were stretched to a skewness of {ahead} for {self._ahead} and {behind} for "
            f"{self._behind}. That is a skew of c = {skew_number(skew)}, where each latent value y "
            "becomes (exp(cy) − 1)/c. It is an estimate, and rests on the gap between the two "
            f"spreads. With their {findings.level} intervals, the SDs are {spreads}."
        )

    def tied(self) -> Scenario | None:
        """The pair where its means tie. A picture states that as fact, so it must be credible."""
        reversal = self._reversal
        if reversal.uncertain or not reversal.plausible:
            return None
        return self._comparison.scenario(self._findings.pair).replace(skew=reversal.skew)
