import csv
import io

import openpyxl
import pandas as pd

import ordviz as ov

TRICKY = ["=1+1", "<b>$x$ & 5%_", "@SUM(A1)"]


def test_a_comparison():
    table = ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]}).table()
    assert table.loc["B"].tolist()[:5] == ["10", "10.0%", "40.0%", "50.0%", "0.640"]
    assert table.loc["A", "Win probability"] == "reference" and "from A" in table.attrs["note"]


def test_a_regression_has_plain_labels_and_rs_figures():
    wine = ov.dataset("wine")
    table = ov.fit("rating ~ temp + contact", wine, link="logit").table()
    row = ["2.50", "0.53", "1.47 to 3.54", "< 0.001", "12.22 (4.34 to 34.44)"]
    assert table.loc["temp = warm (vs cold)"].tolist() == row
    assert table.loc["Threshold: 1 | 2", "Estimate"] == "−1.34"
    spaced = wine.rename(columns={"temp": "how warm"})
    other = ov.fit(
        "rating ~ `how warm` * contact + C(bottle > 7)", spaced, scale="contact", intercept=True
    )
    labels = " ".join(other.table().index)
    assert "Intercept" in labels and "spread: contact = yes" in labels
    assert not [mark for mark in ("C(", "[T.", "`") if mark in labels]


def test_effects_by_threshold_and_random_intercepts_have_their_rows():
    wine = ov.dataset("wine")
    table = ov.fit("rating ~ temp", wine, nominal="contact", link="logit").table()
    assert table.loc["contact = yes at 2|3 (vs no)"].iloc[[0, 4]].tolist() == [
        "1.51",
        "4.53 (1.42 to 14.43)",
    ]
    table = ov.fit("rating ~ temp + contact + (1 | judge)", wine, link="logit").table()
    assert table.loc["SD of the intercepts: judge", "Estimate"] == "1.13"


def test_a_tiny_coefficient_keeps_its_digits():
    wine = ov.dataset("wine").assign(heat=lambda rows: 1e6 * (rows["temp"] == "warm"))
    table = ov.fit("rating ~ heat + contact", wine, link="logit").table()
    assert table.loc["heat", "Estimate"] == "0.00000250"


def test_a_battery():
    people = ov.dataset("personality")
    row = ov.battery(people, ["N5", "A1"], "gender").table("male", "female").iloc[0]
    answered = people[people["gender"] == "male"]["N5"].dropna()
    assert row.name == "N5 Panic easily." and row["Win probability"] == "0.371"
    assert row["male"] == f"{(answered > 3).mean():.1%}"
    assert ov.battery(people, ["N5"]).table().columns[-1] == "6 very accurate"


def test_labels_stay_text_in_every_format(tmp_path):
    rows = pd.DataFrame({"y": [1, 2, 3] * 3, "=g": sorted(TRICKY * 3)})
    table = ov.compare(rows, "y", "=g").table().iloc[:, :3]
    assert sorted(table.index) == sorted(TRICKY)
    cells = [cell for row in csv.reader(io.StringIO(table.to_csv())) for cell in row]
    assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(("=", "@"))]
    table.to_excel(tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    assert r"$<$b$>$\$x\$ \& 5\%\_ & 3 & 33.3\%" in table.to_latex()
    assert "<b>" not in table._repr_html_() + table.to_html() and "$x$" not in table._repr_html_()
