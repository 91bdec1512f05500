import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ordviz as ov
from ordviz.pages.report import report_page

BASE = {"A": [3, 4, 3], "B": [1, 4, 5]}


class Page(HTMLParser):
    """A report's words outside its pictures, and every tag and attribute."""

    def __init__(self, comparison, **options):
        super().__init__()
        self.tags, self.attributes, self.parts, self.skipping = [], set(), [], False
        self.source = report_page(comparison, **options)
        self.feed(self.source)
        self.text = " ".join(" ".join(self.parts).split())
        assert not re.search(r"\b(nan|inf|None)\b", self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self.skipping |= tag in ("svg", "style")

    def handle_endtag(self, tag):
        self.skipping &= tag not in ("svg", "style")

    def handle_data(self, data):
        if not self.skipping:
            self.parts.append(data)


def exact(means, sds, people=10**6, cuts=(-15, 0, 10, 25)):
    """Counts in the very proportions of two normal groups, Red and Blue."""
    edges = [-np.inf, *cuts, np.inf]
    shares = [np.diff(stats.norm.cdf(edges, m, s)) for m, s in zip(means, sds, strict=True)]
    return ov.compare(dict(zip(["Red", "Blue"], np.round(people * np.array(shares)), strict=True)))


def test_the_figures_match_closed_forms():
    text = Page(exact([0, 10], [15, 30])).text
    assert f"latent win probability of {stats.norm.cdf(10 / np.hypot(15, 30)):.1%}" in text
    blue, red = (stats.lognorm.stats(20 / 675 * sd, moments="s") for sd in (30, 15))
    assert "For Red to overtake it, the low end" in text
    assert f"−{blue:.1f} for Blue and of −{red:.1f} for Red" in text
    assert "more lopsided than income for one group" in text
    assert "undecided" in text and "is not higher at the low end" in text
    assert "Poor fit" not in text and "Small groups" not in text and "left out" not in text


def test_observed_figures_are_counted_by_hand():
    text = Page(ov.compare(BASE)).text
    assert "from B gives a higher answer than one from A 47% of the time" in text
    assert "observed win probability is 64.0% (95% interval" in text
    assert "A 3 4 3 10" in text and "includes 50%" in text
    assert "The model is untested" in text and "Both groups have fewer than 30" in text


@pytest.mark.parametrize(
    ("comparison", "options", "said", "unsaid"),
    [
        (exact([0, 10], [20, 21]), {}, "Blue is higher than Red. All three", "undecided."),
        (exact([0, 10], [20, 21]), {"pair": ["Red", "Blue"]}, "Red is lower than Blue", "Many"),
        (exact([0, 10], [20, 21]), {}, "more lopsided scale than income", "is enough"),
        (exact([1, 0], [15, 30]), {}, "For Blue to overtake it, the high end", "takes a"),
        (ov.compare({"A": [1, 2, 3, 4], "B": [4, 3, 2, 1]}), {}, "spreads are equal", "overtake"),
        (ov.compare({"A": [2, 3, 4, 5], "B": [2, 3, 4, 5]}), {}, "no skew can part", "overtake"),
        (ov.compare({"A": [2, 6, 2], "B": [4, 2, 4]}), {}, "latent means tie", "overtake"),
        (ov.compare(BASE, equal_variance=True), {}, "an assumption, not a finding", "untested"),
        (ov.compare({"A": [30, 40], "B": [10, 60]}), {}, "Two answers only", "overtake"),
        (ov.compare({"A": [3, 4, 3], "B": [0, 0, 6]}), {}, "is 85.0%", "Points to"),
        (ov.compare({"A": [9, 0, 0], "B": [0, 0, 6]}), {}, "no latent win probability", "overtake"),
        (ov.compare({"A": [3, 4, 0, 2], "B": [1, 3, 0, 5]}), {}, "Unused answers", "Poor fit"),
        (ov.compare({"A": [90, 9, 90, 9], "B": [9, 90, 9, 90]}), {}, "Poor fit", "untested"),
        (ov.compare(BASE | {"C": [0, 1, 0]}), {}, "smallest has 1 person", "Weights"),
        (ov.compare({"A": [4, 1, 5], "B": [1, 8, 1]}), {}, "depends on the cut", "every cut"),
        (exact([0, 10], [20, 20.2]), {}, "beyond −1,000 for both groups", "of −"),
        (ov.compare(BASE | {"C": [5, 5, 9]}), {"reference": "A"}, "C with A", "against B"),
        (ov.compare(BASE), {}, "lead itself may be chance", "clearly more often"),
        (
            ov.compare({"a": [900, 50, 3, 2], "b": [900, 99, 7, 6]}),
            {},
            "“b” is clearly",
            "no proof",
        ),
        (ov.compare(BASE, level=0.9), {}, "90% interval", "95%"),
        (ov.compare(BASE, link="cloglog"), {}, "ordered cloglog model", "probit"),
    ],
)
def test_sentences_fit_the_case(comparison, options, said, unsaid):
    text = Page(comparison, **options).text
    assert said in text and unsaid not in text


def test_people_left_out_and_weights_are_told_and_rows_are_not():
    answers = [1, 2, 3, 2, "Not sure", None, 3, 3, 2, 1, 1]
    rows = pd.DataFrame({"y": answers, "g": [*"AAAAAABBBB", None], "w": 1.37, "who": "Private"})
    page = Page(ov.compare(rows, "y", "g", weights="w"))
    assert "Of 11 people, 3 (27%) are not in the comparison" in page.text
    assert "1 answered 'Not sure'; 1 gave no answer; 1 had no group" in page.text
    assert "clusters or strata" in page.text and "Private" not in page.source


def test_a_thousand_groups_fold_away():
    ratings = ov.dataset("lectures")
    page = Page(ov.compare(ratings, "rating", "lecturer"))
    assert "73,421 people in 1,128 groups" in page.text and "1,127 comparisons" in page.text
    largest = ratings["lecturer"].value_counts().index[:2]
    assert any(f"Every group against lecturer {lecturer} " in page.text for lecturer in largest)
    assert page.tags.count("details") == 2 and page.tags.count("tr") > 2 * 1127
    assert len(page.source) < 1_500_000


def test_labels_stay_text_and_nothing_is_fetched():
    names = ["<script>1</script>", '"><img src=x>', "</svg>&amp;"]
    table = pd.DataFrame([[3, 4, 3], [1, 4, 5], [4, 4, 2]], names, ["<i>", "</title>", "$x$"])
    page = Page(ov.compare(table.rename_axis("<u>")), title="<h2>")
    assert all(label in page.text for label in [*names, *table.columns, "<u>", "<h2>"])
    assert not {"script", "img", "i", "u", "link"} & set(page.tags) and "svg" in page.tags
    assert not {"src", "href"} & page.attributes and "url(" not in page.source


def test_bad_calls_lose_nothing(tmp_path):
    survey, comparison = tmp_path / "survey.csv", ov.compare(BASE)
    survey.write_text("precious")
    with pytest.raises(ov.DataError, match=r"must end in \.html"):
        ov.report(comparison, survey)
    page = ov.report(comparison, tmp_path / "r.html")
    written = page.read_bytes()
    for bad, options in [(None, {}), (comparison, {"pair": "AB"}), (comparison, {"pair": [1, 2]})]:
        with pytest.raises(ov.DataError):
            ov.report(bad, page, **options)
    with pytest.raises(ov.DataError, match="Check the folder"):
        ov.report(comparison, tmp_path / "nowhere" / "r.html")
    assert survey.read_text() == "precious" and page.read_bytes() == written
