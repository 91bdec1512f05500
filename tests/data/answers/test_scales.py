from itertools import combinations

import pandas as pd
import pytest

import ordviz as ov
from ordviz.data.answers.coding import code_answers, summarize_answers
from ordviz.data.answers.scales import all_scales, is_non_answer
from ordviz.data.answers.vocabulary import wording


def scale_of(labels, **options):
    return list(code_answers(pd.Series(sorted(labels, key=str)), **options).categories)


@pytest.mark.parametrize(
    "scale",
    [
        "Totalmente en desacuerdo < En desacuerdo < Ni de acuerdo, ni en desacuerdo < De acuerdo"
        " < Totalmente de acuerdo",
        "Nada satisfecho/a < Poco satisfecho/a < Bastante satisfecho/a < Muy satisfecho/a",
        "Nunca < Casi nunca < A veces < Casi siempre < Siempre",
        "Stimme überhaupt nicht zu < Stimme eher nicht zu < Teils-teils < Stimme eher zu"
        " < Stimme voll und ganz zu",
        "sehr unzufrieden < eher unzufrieden < eher zufrieden < sehr zufrieden",
        "nie < selten < gelegentlich < häufig < immer",
        "Pas du tout d’accord < Plutôt pas d’accord < Plutôt d’accord < Tout à fait d’accord",
        "Tres insatisfait(e) < Insatisfait(e) < Neutre < Satisfait(e) < Tres satisfait(e)",
        "Jamais < Rarement < Parfois < Souvent < Toujours",
        "Discordo totalmente < Discordo < Não concordo nem discordo < Concordo"
        " < Concordo totalmente",
        "Muito insatisfeita < Insatisfeita < Indiferente < Satisfeita < Muito satisfeita",
        "Nunca < Raramente < Às vezes < Frequentemente < Sempre",
        "Unfamiliar < Somewhat familiar < Very familiar",
        "Much worse < Worse < About the same < Better",
        "Too little < About right < Too much",
        "Fail < Pass",
        "Detractor < Passive < Promoter",
        "-- < - < o < + < ++",
    ],
)
def test_wordings(scale):
    assert scale_of(scale.split(" < ")) == scale.split(" < ")


def test_no_two_scales_rank_the_same_words_differently():
    for one, other in combinations(all_scales(), 2):
        for a, b in combinations(one.places.keys() & other.places.keys(), 2):
            assert (one.places[a] - one.places[b]) * (other.places[a] - other.places[b]) >= 0, (
                a,
                b,
            )


def test_no_wording_is_on_two_steps_and_two_sided_scales_have_a_middle():
    for scale in all_scales():
        for at, step in enumerate(scale.steps):
            assert {scale.places[wording(text)] for text in step} == {at}
        assert scale.forms is not None or len(scale.steps) % 2


@pytest.mark.parametrize(
    "label",
    [
        *["No sabe / No contesta", "NS/NC", "Prefiero no responder", "No estoy seguro/a"],
        *["Weiss nicht", "k.A.", "weiß nicht/keine Angabe", "9 - Kann ich nicht beurteilen"],
        *["Ne sait pas", "NSP", "Sans opinion", "Non concerné(e)"],
        *["Não sei", "Nao se aplica", "NS/NR", "Prefiro não responder"],
        *["Not sure/don't recall", "Don't know / haven't used it", "8 - Don't know/Refused"],
    ],
)
def test_non_answers(label):
    assert is_non_answer(label)


@pytest.mark.parametrize(
    "label",
    ["None", "No", "Não", "Never / not applicable", "Don't know / Neutral", "Trifft nicht zu", "0"],
)
def test_answers_that_are_near_non_answers(label):
    assert not is_non_answer(label)


@pytest.mark.parametrize(
    "whole",
    [
        "[Strongly disagree] < [Disagree] < Neutral < Agree < Strongly agree",
        "Strongly Disagree < [Disagree] < Neutral < [Agree] < [Strongly Agree]",
        "very dissatisfied < somewhat dissatisfied < [somewhat satisfied] < [very satisfied]",
        "[Totally disagree] < [Disagree] < Agree < Totally agree",
        "[Discordo totalmente] < [Discordo] < Neutro < Concordo < Concordo totalmente",
        "[Never] < [Rarely] < Sometimes < Often < Always",
        "[Poor] < [Fair] < Good < Very good < Excellent",
        "[Not at all satisfied] < Slightly satisfied < Moderately satisfied < Very satisfied"
        " < Extremely satisfied",
        "[1] < [2] < 3 - Neutral < 4 - Agree < 5 - Strongly agree",
        "Disagree < Neutral < Agree",
        "Never < Sometimes < Always",
        "Strongly disagree < Disagree < Somewhat agree < Strongly agree",
    ],
)
def test_steps_that_nobody_chose_keep_their_place(whole):
    steps = whole.split(" < ")
    found = scale_of([step for step in steps if not step.startswith("[")])
    assert list(map(str, found)) == [step.strip("[]") for step in steps]


def test_no_step_is_added_to_what_a_person_chose():
    chosen = ["Neutral", "Agree", "Strongly agree"]
    assert scale_of(chosen, order=chosen) == chosen
    assert scale_of([*chosen, "Disagree"], exclude=["Disagree", "Strongly agree"]) == chosen[:2]
    assert list(code_answers(pd.Series(pd.Categorical(chosen, chosen, True))).categories) == chosen


def test_nobody_in_the_staff_survey_feels_unsafe(faults):
    staff = ov.read(faults / "staff.csv")
    c = ov.compare(staff, staff.filter(like="I feel safe").columns[0], staff.columns[1])
    assert c.groups.loc["Finance", "mean_score"] == pytest.approx(3.79, abs=0.005)


def test_a_none_that_pandas_blanked_is_named(faults):
    eaten, order = pd.read_csv(faults / "none_eaten.csv"), ["None", "Mild", "Severe"]
    declared = eaten.assign(answer=pd.Categorical(eaten["answer"], order, ordered=True))
    for rows, options in [(eaten, {"order": order}), (eaten, {}), (declared, {})]:
        with pytest.raises(ov.DataError, match="pandas reads 'None' as a blank"):
            ov.compare(rows, "answer", "team", **options)
    with pytest.raises(ov.DataError, match="pandas reads 'None' as a blank"):
        ov.fit("answer ~ team", eaten, order=order)
    assert not summarize_answers(eaten["answer"]).order_known
    for options in ({"order": order[1:]}, {"exclude": "None"}):
        assert ov.compare(eaten, "answer", "team", **options).left_out == {"no answer": 4}


def test_blanks_that_were_blank_in_the_file_are_no_answer(read_upload):
    survey = read_upload("team,pain\nA,Mild\nA,\nB,Severe\nB,Mild\n")
    coded = code_answers(survey["pain"], order=["None", "Mild", "Severe"])
    assert coded.left_out == {"no answer": 1}
