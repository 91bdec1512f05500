"""One real interaction with each view of a regression."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import assert_accessible, centre, drag, grip, settle, slider, texts

WINE = "m = ov.fit('rating ~ temp + contact', ov.dataset('wine'), link='logit')\n"
HEALTH = "m = ov.fit('health ~ age + sex + degree', ov.dataset('health'))\n"


def click_mark(explorer, selector):
    explorer.page.mouse.click(*centre(explorer.locator(selector).first))


def test_the_line_is_dragged_and_identification_moves_no_probability(notebook):
    def shares():
        return [text for text in texts(explorer) if text.endswith("%")]

    explorer = notebook.explore(WINE + "e = ov.explore(m, 'latent')\ne")
    stage, start = explorer.locator(".ordviz-stage"), centre(grip(explorer, "slope"))
    drag(grip(explorer, "slope"), 0, -50)
    expect(stage).to_contain_text("Moved from the fit")
    settle(explorer)
    assert centre(grip(explorer, "slope"))[1] == pytest.approx(start[1] - 50, abs=4)
    assert notebook.evaluate("e.value.slopes['temp']") > 4
    before, said = shares(), explorer.locator(".ordviz-spoken").text_content()
    explorer.locator(".ordviz-for-identification select").select_option("the first threshold")
    expect(explorer.locator(".ordviz-spoken")).not_to_have_text(said)
    settle(explorer)
    assert len(before) > 5 and shares() == before
    assert_accessible(notebook.page)


def test_a_held_predictor_moves_the_curves(notebook):
    code = "e = ov.explore(m, 'probabilities', predictor='sex')\ne"
    explorer = notebook.explore(HEALTH + code)
    slider(explorer, "at-0").press("End")
    expect(explorer.locator(".ordviz-spoken")).to_contain_text("age = 89")
    settle(explorer)
    row = "{'age': 89, 'sex': 'female', 'degree': 'high school'}"
    for share in notebook.evaluate(f"m.predict({row}).iloc[0].tolist()"):
        assert f"{share:.0%}" in texts(explorer)
    assert_accessible(notebook.page)


def test_clicking_a_coefficient_shows_its_effect(notebook):
    explorer = notebook.explore(WINE + "ov.explore(m, 'effects')")
    click_mark(explorer, "[data-control=predictor][data-option=contact]")
    expect(explorer.locator(".ordviz-spoken")).to_contain_text("“2” is 17 points lower")
    assert_accessible(notebook.page)


def test_clicking_a_method_puts_it_in_the_headline(notebook):
    explorer = notebook.explore(WINE + "ov.explore(m, 'superiority', predictor='contact')")
    click_mark(explorer, "[data-control=method][data-option=approximate]")
    expect(explorer.locator(".ordviz-spoken")).to_contain_text("74.7% of the time")
    assert_accessible(notebook.page)
