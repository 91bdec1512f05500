"""What a result counts, and what it assumes of the rows, in words."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from ordviz.data import labels as lb
from ordviz.data.design.names import plural_of
from ordviz.errors import listing

_WHY = {
    "given": "",
    "declared": ", as the dataset declares. For independent rows, pass cluster=None",
    "found": ", an ID that repeats. For independent rows, pass cluster=None",
}


@dataclass(frozen=True)
class Design:
    """What the rows of a result are, and which of them belong together.

    Attributes
    ----------
    unit : {"person", "answer", "rating"}
        What is counted. It is a person only where nothing shows that people answer twice.
    cluster : tuple
        The columns that errors are clustered on.
    strata : column name or None
    basis : {"given", "declared", "found", "random"}
        Whether `cluster` was asked for, is a dataset's own, or is an ID that repeats; or else that
        the `sources` have random intercepts.
    sources : tuple of (column name, int)
        How many values each column of `cluster` has; without any, each ID that repeats.
    stratum_count : int

    Examples
    --------
    >>> import ordviz as ov
    >>> design = ov.compare(ov.dataset("arthritis"), "score", "treatment").design
    >>> design.cluster, design.count(888), design.size(888), design.count(1)
    (('patient',), '888 answers', '888 answers from 301 patients', '1 answer')
    """

    unit: lb.Unit = "person"
    cluster: tuple[Hashable, ...] = ()
    strata: Hashable = None
    basis: Literal["given", "declared", "found", "random"] = "given"
    sources: tuple[tuple[Hashable, int], ...] = ()
    stratum_count: int = 0

    @property
    def units(self) -> str:
        """The plural of `unit`."""
        return lb.PLURALS[self.unit]

    @property
    def is_independent(self) -> bool:
        """Whether errors take each row to be sampled by itself, from one population."""
        return not self.cluster and self.strata is None

    def count(self, n: float) -> str:
        """So many of the unit, such as a group's size: "1 person", "72 ratings"."""
        return lb.headcount(n, self.unit)

    def size(self, n: float) -> str:
        """The size of the whole sample, with whom it came from."""
        return self.count(n) + self.origin

    @property
    def origin(self) -> str:
        """What follows a count of the whole sample, such as " from 301 patients"."""
        parts = [
            f"{count:,} {plural_of(name) or f'clusters of {listing([name])}'}"
            for name, count in self.sources
        ]
        word = "in" if self.unit == "person" else "from"
        text = f" {word} {' and '.join(parts)}" if parts else ""
        count = self.stratum_count
        return text + (f" in {count:,} {'stratum' if count == 1 else 'strata'}" if count else "")

    @property
    def sentence(self) -> str:
        """What the intervals assume. Empty where each row is a person, sampled alone."""
        names = " and ".join(listing([name]) for name, _ in self.sources)
        strata = "" if self.strata is None else f"the strata in {listing([self.strata])}"
        if self.basis == "random":
            return f"There is a random intercept for each {names}."
        if self.cluster:
            within = f" within {strata}" if strata else ""
            return f"Errors are clustered by {names}{within}{_WHY[self.basis]}."
        return (f"Errors allow for {strata}. " * bool(strata) + self.caveat).strip()

    @property
    def caveat(self) -> str:
        """That errors take no account of who answered, where people may answer twice."""
        if self.cluster or self.basis == "random" or self.unit == "person":
            return ""
        names = " and ".join(listing([name]) for name, _ in self.sources)
        though = f", though {names} {'repeat' if self.sources[1:] else 'repeats'}"
        return f"The {self.units} are treated as independent{though * bool(names)}."
