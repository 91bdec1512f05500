"""However the same answers arrive, they get the same scale or the same refusal."""

import ast
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import ordviz as ov
from ordviz.data.answers.coding import summarize_answers
from ordviz.data.tallies import tally
from ordviz.data.typed import write_typed
from ordviz.models.comparison.polling import compare_typed

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
TOLD = [
    AGREEMENT,
    ["Low", "High"],
    ["Nie", "Selten", "Manchmal", "Oft", "Immer"],
    ["Muy insatisfecho", "Insatisfecho", "Satisfecho", "Muy satisfecho"],
    ["500", "1k", "5k", "10k"],
    ["500 - 999 €", "1.000 - 1.999 €", "2.000 - 2.999 €"],
    [str(number) for number in range(8, 13)],
]
UNTOLD = [["nooit", "zelden", "vaak", "altijd"], ["Never", "1-2 times", "Weekly", "Daily"]]
UNTOLD += [["Low", "Medium", "High", "Critical"], ["F", "D", "C", "B", "A"]]
ASKED = "asked for the order"
POLL = ov.compare({"A": [3, 4, 3], "B": [1, 4, 5]})


def as_rows(table):
    cells = table.rename_axis(index="g", columns="y").stack().reset_index(name="n")
    return cells.loc[cells.index.repeat(cells.pop("n"))].reset_index(drop=True)


def from_rows(rows):
    """The outcome, once the summary that the guide shows is found to agree with it."""
    found = outcome(lambda: tally(rows, "y", "g"))
    assert summarize_answers(rows["y"]).order_known == (found != ASKED)
    return found


def outcome(count):
    try:
        found = count()
    except ov.DataError as error:
        assert re.search("order (of the answers )?is not known", str(error))
        return ASKED
    return list(map(str, found.categories)), found.people.tolist()


def unordered(table):
    rows = as_rows(table)
    by_group = dict(list(rows.groupby("g")["y"]))
    return [
        from_rows(rows),
        from_rows(rows.astype({"y": "category"})),
        from_rows(rows.assign(y=pd.Categorical(rows["y"], ordered=True))),
        outcome(lambda: tally(rows.value_counts().reset_index(), "y", "g", counts="count")),
        outcome(lambda: tally(pd.crosstab(rows["g"], rows["y"]))),
        outcome(lambda: tally({g: y.value_counts() for g, y in by_group.items()})),
        outcome(lambda: tally({g: y.value_counts().to_dict() for g, y in by_group.items()})),
        outcome(lambda: tally({g: Counter(y) for g, y in by_group.items()})),
        outcome(
            lambda: tally(pd.DataFrame(y.value_counts().rename(g) for g, y in by_group.items()))
        ),
    ]


def listed(table):
    typed = write_typed(table.index, table.columns, table.to_numpy()).removeprefix("Answers: ")
    return [
        outcome(lambda: tally(table)),
        outcome(lambda: tally(table.to_dict("index"))),
        outcome(lambda: compare_typed(typed, POLL).tally),
    ]


def declared(table, folder):
    rows = as_rows(table)
    levels = pd.Categorical(rows["y"], table.columns, ordered=True)
    pyreadstat.write_sav(
        rows.assign(y=levels.codes + 1.0),
        folder / "poll.sav",
        variable_value_labels={"y": dict(enumerate(table.columns, 1))},
    )
    return [from_rows(rows.assign(y=levels)), from_rows(ov.read(folder / "poll.sav"))]


@st.composite
def tables(draw, scales):
    scale = draw(st.sampled_from(scales))
    row = st.permutations(range(1, len(scale) + 1))
    return pd.DataFrame([draw(row), draw(row)], ["A", "B"], scale)


def truth(table):
    return list(table.columns), table.to_numpy().tolist()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("labelled")


@given(tables(TOLD), st.data())
def test_numbers_or_wording_give_one_scale_by_every_route(folder, table, data):
    layout = data.draw(st.sampled_from([list(table), sorted(table)]))
    found = unordered(table) + listed(table[layout]) + declared(table[layout], folder)
    assert found == [truth(table)] * len(found)


@given(tables(UNTOLD))
def test_the_alphabet_and_frequency_are_refused_by_every_route(folder, table):
    by_alphabet = table.sort_index(axis=1)
    found = unordered(table) + listed(by_alphabet) + declared(by_alphabet, folder)
    assert found == [ASKED] * len(found)


@given(tables(UNTOLD))
def test_an_order_that_a_person_chose_is_kept_by_every_route_that_has_one(folder, table):
    assume(not all(row.is_monotonic_decreasing for _, row in table.iterrows()))
    found = listed(table) + declared(table, folder)
    assert found == [truth(table)] * len(found)


@given(tables(TOLD), st.data())
def test_no_arrangement_gives_a_wrong_scale(folder, table, data):
    jumbled = table[data.draw(st.permutations(list(table)))]
    assert listed(jumbled) == [truth(table)] * 3
    assert declared(jumbled, folder) in ([truth(table)] * 2, [ASKED] * 2)


def test_a_side_that_nobody_chose_is_there_by_every_route_that_declares_no_levels():
    table = pd.DataFrame([[3, 4, 2], [1, 4, 5]], ["A", "B"], AGREEMENT[2:])
    found = unordered(table) + listed(table)
    assert found == [(AGREEMENT, [[0, 0, 3, 4, 2], [0, 0, 1, 4, 5]])] * len(found)


@pytest.mark.parametrize(
    ("labels", "pasted"),
    [
        (AGREEMENT[::-1], AGREEMENT),
        ([5, 4, 3], [3, 4, 5]),
        (["Poor", "Good", "Fair"], ["Poor", "Fair", "Good"]),
        (["1 - Often", "2 - Sometimes", "3 - Never"], ["3 - Never", "2 - Sometimes", "1 - Often"]),
    ],
)
def test_clues_that_disagree_are_refused_with_the_order_to_paste(labels, pasted):
    rows = pd.DataFrame({"y": pd.Categorical(labels * 2, labels, ordered=True)})
    rows["g"] = np.repeat(["A", "B"], len(labels))
    with pytest.raises(ov.DataError, match="disagree") as refusal:
        tally(rows, "y", "g")
    assert ast.literal_eval(re.search(r"order=(\[.*?\])", str(refusal.value))[1]) == pasted
    assert list(tally(rows, "y", "g", order=labels).categories) == labels


@pytest.mark.parametrize(
    "labels",
    [
        [*AGREEMENT, "Haven't tried it"],
        ["Other", "Never", "Sometimes", "Always"],
        ["Strongly agree", "Agree", "Meh", "Disagree", "Strongly disagree"],
        ["Very satisfied", "2", "3", "Very dissatisfied"],
    ],
)
def test_known_words_among_others_can_speak_against_an_order(folder, labels):
    table = pd.DataFrame(2, ["A", "B"], labels)
    table.iloc[0, 1] = 5
    assert listed(table) + declared(table, folder) == [ASKED] * 5
