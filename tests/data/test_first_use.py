"""Files and tables as people first bring them, under default settings."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import ordviz as ov

QUALITY = ["Poor", "Fair", "Good", "Excellent"]
DUTCH = {1: "Zeer oneens", 2: "Oneens", 3: "Neutraal", 4: "Eens", 5: "Zeer eens"}


@pytest.fixture
def people():
    rng = np.random.default_rng(1)
    levels = {"g": ["A", "B"], "sex": ["f", "m"], "site": range(9), "y": range(1, 6)}
    return pd.DataFrame({name: rng.choice(list(x), 600) for name, x in levels.items()})


def table(rows, columns):
    counts = np.random.default_rng(2).integers(15, 90, (len(rows), len(columns)))
    return pd.DataFrame(counts, rows, columns)


def read_text(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return ov.read(tmp_path / "t.csv")


def read_spss(tmp_path, frame, labels):
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels)
    return ov.read(tmp_path / "t.sav")


@pytest.mark.parametrize("name", ["n", "count", "Freq", 0])
@pytest.mark.parametrize("by", [["sex"], ["sex", "site"]])
def test_tallies_need_counts_whatever_breaks_them_down(people, name, by):
    rows = people.groupby(["g", *by, "y"]).size().reset_index(name=name)
    rows["share"], rows["label"] = rows[name] / 600, rows["sex"].str.upper()
    with pytest.raises(ov.DataError, match="counts="):
        ov.compare(rows, "y", "g")
    with pytest.raises(ov.DataError, match="counts="):
        ov.fit("y ~ g", rows)


def test_people_and_planned_studies_may_have_a_column_called_count(people):
    rows = people.assign(count=np.arange(600) % 7)
    planned = rows[["g", "y", "count"]].assign(a=np.arange(600) // 20, b=np.arange(600) % 20)
    for frame in (rows, rows.reset_index(), planned):
        assert ov.compare(frame, "y", "g").counts.to_numpy().sum() == 600


@pytest.mark.parametrize(
    "across",
    [
        [2023, 2024],
        ["18-34", "35-54", "55+"],
        ["0 mg", "10 mg", "20 mg", "40 mg"],
        ["Yes", "No"],
        ["Low", "Medium", "High"],
        pd.CategoricalIndex(pd.cut([20, 40], [18, 34, 54])),
    ],
)
def test_a_scale_down_the_rows_beside_ordered_groups_is_refused(across):
    with pytest.raises(ov.DataError, match=r"table\.T"):
        ov.compare(table(QUALITY, across))
    assert ov.compare(table(QUALITY, across).T).categories == tuple(QUALITY)


@pytest.mark.parametrize("across", [[1, 2, 3, 4, 5], ["No", "Yes"], QUALITY])
def test_groups_may_run_from_low_to_high(across):
    assert ov.compare(table(["Low", "Medium", "High"], across)).categories == tuple(across)


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("rest", ['A,3,ok\nB,4,ok\nB,1,5" screen', 'B,1,5"', 'A,3,\nB,1,"ok"'])
def test_a_stray_quote_that_swallows_rows_is_refused(tmp_path, separator, end, rest):
    text = f'g,y,c\nA,1,ok\nB,2,"great\n{rest}\nA,2,ok\n'
    with pytest.raises(ov.DataError, match="line 3"):
        read_text(tmp_path, text.replace(",", separator).replace("\n", end))


@pytest.mark.parametrize(
    "comment", ["Good\nA, 1, b", "So:\nfast,cheap,good\nyes,no,maybe", "a\n\nb"]
)
def test_comments_of_several_lines_are_read(tmp_path, comment):
    assert len(read_text(tmp_path, f'g,y,c\nA,1,ok\nB,2,"{comment}"\nA,2,ok\n')) == 3


@pytest.mark.parametrize(("top", "code"), [(5, 7), (4, 6), (4, 7), (6, 8)])
def test_a_code_past_a_gap_that_cannot_be_chance_is_refused(top, code):
    rows = pd.DataFrame(
        {"y": [*range(1, top + 1), code] * 2, "g": [*"A" * (top + 1), *"B" * (top + 1)]}
    )
    assert ov.compare(rows, "y", "g").categories[-1] == code
    with pytest.raises(ov.DataError, match=rf"exclude=\[{code}\]"):
        ov.compare(pd.concat([rows] * 30), "y", "g")


def test_an_excluded_step_is_no_gap(people):
    rows = people.assign(y=np.arange(600) % 7 + 1)
    assert ov.compare(rows, "y", "g", exclude=[6]).categories == (1, 2, 3, 4, 5, 7)


def test_pairs_on_different_scales_are_refused(people):
    rows = people.assign(z=np.arange(600) % 10 + 1)
    with pytest.raises(ov.DataError, match="different scales"):
        ov.paired(rows, "y", "z")
    assert len(ov.paired(rows, "y", "z", order=range(1, 11)).categories) == 10


def test_an_order_taken_from_the_headers_is_stated():
    notes = ov.compare(table(["E", "W"], ["Zeer eens", "Eens", "Oneens"])).notes
    assert any("Zeer eens < Eens < Oneens" in note for note in notes)


@pytest.mark.parametrize(("name", "groups"), [("All respondents", 2), ("Whole firm", 2), ("N2", 3)])
def test_a_row_that_adds_up_and_is_named_so_is_a_total(name, groups):
    counts = table(["E", "W"], QUALITY)
    counts.loc[name] = counts.sum()
    assert len(ov.compare(counts).counts) == groups


@pytest.mark.parametrize("code", [7, 9, 99])
def test_a_labelled_code_that_stands_apart_is_named_as_the_cause(tmp_path, people, code):
    people.loc[:80, "y"] = code
    rows = read_spss(tmp_path, people, {"y": DUTCH | {code: "Weet niet"}})
    with pytest.raises(ov.DataError, match=r"apart from.*exclude=\['Weet niet'\]"):
        ov.compare(rows, "y", "g")
    for exclude in (["Weet niet"], [code]):
        assert ov.compare(rows, "y", "g", exclude=exclude).categories == tuple(DUTCH.values())


def test_a_labelled_item_can_be_ordered_by_its_codes(tmp_path, people):
    plain = people.assign(y=np.arange(600) % 11, z=np.arange(600) // 55)
    rows = read_spss(tmp_path, plain, {"y": {0: "Nooit", 10: "Zeker"}, "z": {0: "Nee", 10: "Ja"}})
    order = list(range(11))
    counts = ov.compare(rows, "y", "g", order=order).counts
    assert counts.to_numpy().tolist() == pd.crosstab(plain.g, plain.y).to_numpy().tolist()
    scores = [ov.battery(x, ["y", "z"], order=order).net_promoter() for x in (rows, plain)]
    pd.testing.assert_frame_equal(*scores)


def test_items_share_a_code_that_only_one_of_them_holds(tmp_path, people):
    plain = people.assign(z=people["y"].mask(people["site"] == 0, 9))
    rows = read_spss(tmp_path, plain, {"y": DUTCH, "z": DUTCH | {9: "Weet niet"}})
    with pytest.raises(ov.DataError, match="apart from"):
        ov.battery(rows, ["y", "z"])
    assert ov.paired(rows, "y", "z", exclude=["Weet niet"]).categories == tuple(DUTCH.values())
