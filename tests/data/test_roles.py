"""The opening guess. The columns expected of each layout are model-labelled."""

import numpy as np
import pandas as pd
import pytest

import ordviz as ov
from ordviz.data.columns import guess_columns

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
HANDY = ["Not handy", "Slightly handy", "Very handy"]
DUTCH = ["oneens", "neutraal", "eens"]
LEVELS = ["Low", "Medium", "High"]
AGES = ["18-24", "25-34", "35-44", "45+"]
TOWNS = ["Leeds", "York", "Hull"]
YES_NO = ["Yes", "No"]
FIVE = [1, 2, 3, 4, 5]
MANY = [f"Place {n}" for n in range(30)]

# In each layout, "*" marks the answer to open on and "+" the group.
LAYOUTS = [
    {"How old are you?+": AGES, "The bus app*": HANDY},
    {"Household income+": ["$0-$20k", "$20k-$50k", "$50k+"], "The bus app*": HANDY},
    {"Q1+": AGES, "Q2*": FIVE},
    {"q1*": FIVE, "q2+": YES_NO, "q3": MANY},
    {"Ort": MANY, "Abteilung+": TOWNS, "Kantine*": FIVE},
    {"sex": ["F", "M"], "age": range(18, 80), "arm+": ["drug", "placebo"], "pain*": range(11)},
    {"Do you consent?": YES_NO, "Where do you work?+": TOWNS, "It was fun*": AGREE},
    {"Do you cycle?": YES_NO, "Do you drive?": YES_NO, "It was fun*": AGREE},
    {"Would you recommend your team?": YES_NO, "Office+": TOWNS, "It was fun*": AGREE},
    {"I like my team*": AGREE, "My department listens": AGREE},
    {"Team spirit*": FIVE, "Class size": FIVE, "Product": FIVE},
    {"Food*": FIVE, "Service": FIVE[1:], "Price": FIVE},
    {"Food*": AGREE, "Service": AGREE[3:]},
    {"v1*": DUTCH, "v2": DUTCH, "v3+": TOWNS},
    {"v1*": DUTCH, "v2": DUTCH[1:], "v3": DUTCH},
    {"Mijn team helpt*": DUTCH, "Mijn team luistert": DUTCH},
    {"v1*": DUTCH, "v2": DUTCH, "Mijn team luistert": DUTCH[1:]},
    {"Manager*": FIVE, "Team": FIVE[1:], "Pay": FIVE},
    {"team_id+": [1, 2, 3], "rating*": FIVE},
    {"team": FIVE, "rating*": FIVE},
    {"dose+": LEVELS, "pain*": ["None", "Mild", "Moderate", "Severe"]},
    {"education+": LEVELS, "trust*": FIVE},
    {"children": range(5), "gender+": [1, 2], "trust*": FIVE},
    {"Status": [0, 4], "Progress": [50, 100], "Finished": [0, 1], "Q1*": FIVE},
    {"Marital status+": ["single", "married", "widowed"], "Waiting time*": FIVE},
    {"Department+": ["Sales"], "Do you cycle?": YES_NO, "It was fun*": AGREE},
    {"Department": ["Sales"], "Gender+": ["F", "M"], "It was fun*": AGREE},
    {"Year": [2026], "Source": ["web"], "v1+": TOWNS, "It was fun*": AGREE},
    {"postcode+": ["02139", "94110", "10001"], "stars*": FIVE},
    {"variant+": ["A", "B"], "nps*": range(11), "minutes": np.linspace(0.1, 9, 50)},
    {"film+": MANY[:15], "stars*": [0.5, 1, 1.5, 2, 2.5, 3]},
    {"my <i>team</i>+": ["A", "B"], "$y$ rating*": ["1 <img>", "2 $x^2$", "3 <b>"]},
    {"team+": ["A", "B"], "rating*": [1, 2, 3], "site": ["Leeds"]},
    {"What is your age group?+": [1, 2, 3, 4], "Overall satisfaction*": range(1, 8)},
    {"Which product did you buy?+": ["Kettle", "Toaster"], "How often do you use it?*": LEVELS},
    {"treated+": [True, False], "outcome*": ["worse", "same", "better"]},
    {"age": range(18, 80), "score*": FIVE},
    {"city+": TOWNS, "colour": ["red", "green", "blue"]},
    {"v1": TOWNS, "v2": ["red", "green", "blue"]},
    {"v1": [1, 2, 3], "v2": FIVE},
    {"price": np.linspace(1, 90, 70), "quantity": range(1, 60)},
]


@pytest.mark.parametrize("rows", [240, 1200])
@pytest.mark.parametrize("layout", LAYOUTS, ids=[",".join(layout) for layout in LAYOUTS])
def test_made_up_layouts(layout, rows):
    rng = np.random.default_rng(rows)
    columns = {name.rstrip("*+"): rng.choice(values, rows) for name, values in layout.items()}
    guesses = guess_columns(pd.DataFrame({"id": range(rows)} | columns))
    marked = {name[-1]: name[:-1] for name in layout}
    assert (guesses.answer, guesses.group) == (marked.get("*"), marked.get("+"))


@pytest.mark.parametrize(
    ("name", "answer", "group"),
    [
        ("guess_age.csv", "The bus app", "Gender"),
        ("guess_group.csv", "q1", "q2"),
        ("one_department.csv", "Q1. Statement 1", "Department"),
        ("zero_to_ten.csv", "How likely are you to recommend us?", "Team"),
    ],
)
def test_the_guide_opens_on_the_guess(faults, name, answer, group):
    guesses = guess_columns(ov.read(faults / name))
    assert (guesses.answer, guesses.group) == (answer, group)
    assert (guesses.answers[0], guesses.groups[0]) == (answer, group)


@pytest.mark.parametrize(
    ("name", "answer", "group"),
    [
        ("eyes.csv", "right", None),
        ("gss_2006_weighted.csv", "happy", "sex"),
        ("nhanes.csv", None, "sex"),
        ("ordwarm2.csv", "warm", "male"),
        ("wvs_poverty.csv", "poverty", "country"),
        ("exports/ipsos_codes.csv", "Q2_1", "voter_category"),
        ("exports/surveymonkey_starwars.csv", "Han Solo", "Gender"),
    ],
)
def test_other_peoples_files(check_data, name, answer, group):
    guesses = guess_columns(ov.read(check_data / name))
    assert (guesses.answer, guesses.group) == (answer, group)


def test_counts_by_two_columns_have_one_reading():
    frame = pd.DataFrame({"country": [*"AAABBB"], "policy": ["ban", "cap", "open"] * 2, "n": 30})
    guesses = guess_columns(frame)
    assert (guesses.answer, guesses.group) == ("policy", "country")


def test_with_no_good_guess_the_guide_asks():
    rng = np.random.default_rng(0)
    guide = ov.explore(pd.DataFrame({name: rng.choice(AGREE, 40) for name in ("Food", "Price")}))
    assert guide.value is None
    guide.close()


def test_schooling_has_an_order_but_is_not_taken_for_the_answer():
    rng = np.random.default_rng(0)
    degrees = ["High school", "Some college", "Bachelor's degree", "Master's degree"]
    frame = pd.DataFrame({"q1": rng.choice(degrees, 200), "q2": rng.choice(AGREE, 200)})
    guesses = guess_columns(frame)
    assert (guesses.answer, guesses.group) == ("q2", "q1")
