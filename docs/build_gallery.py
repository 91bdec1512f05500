"""Rebuild gallery.md and its pictures from the views themselves: python docs/build_gallery.py"""

import inspect
from pathlib import Path

from ordviz.drawing import svg
from ordviz.drawing.chart import STILL
from ordviz.views.opening import open_view, views_of

SETUP = """import ordviz as ov

s = ov.Scenario({"Red": 0, "Blue": 10}, {"Red": 15, "Blue": 30}, [-15, 5, 25])
c = ov.compare(ov.dataset("immigration"), "policy", "country")
m = ov.fit("health ~ age + sex + degree", ov.dataset("health"))
survey = ov.dataset("personality")
b = ov.battery(survey, survey.attrs["items"][15:], "gender")
poll = ov.compare({"Front": [1, 2, 4, 7, 3], "Back": [3, 5, 4, 2, 1]})
wine = ov.fit("rating ~ temp + contact", ov.dataset("wine"), link="logit")
p = ov.paired(ov.dataset("arthritis").query("month == 5"), "baseline", "score")"""
SECTIONS = {
    "A scenario": "s",
    "A comparison": "c",
    "A battery": "b",
    "Paired answers": "p",
    "A regression": "m",
}
BETTER_EXAMPLE = {"poll": "poll", "effects": "wine", "superiority": "wine"}
INTRODUCTION = f"""# Gallery

Each view is live through `ov.explore(model, view)`, and a matplotlib Figure through
`ov.plot(model, view)`. Options are keyword arguments of both; [the API page](api.md#view-options)
says what they take. Panels are the names for `show=[...]`, and controls those for
`controls=[...]`. Some are offered only when they
have something to do: `pair`, for one, may need a third group.

A comparison also has the views of a scenario, for what-if work on its fit.
`python docs/build_gallery.py` rebuilds this page. The examples use these models:

```python
{SETUP}
```
"""


def listed(names):
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names)) or "none"


def gallery():
    """Each file's path within docs/, and its text."""
    models, page, files = {}, [INTRODUCTION], {}
    exec(SETUP, models)
    for section, name in SECTIONS.items():
        page.append(f"## {section}\n")
        for view in views_of(models[name]).values():
            if (picture := f"pictures/{view.name}.svg") in files:
                continue
            example = BETTER_EXAMPLE.get(view.name, name)
            scene = open_view(models[example], view.name)
            chart = scene.chart(STILL)
            files[picture] = svg.document(chart) + "\n"
            page.append(
                f"### `{view.name}`: {view.title}\n\n"
                f"{inspect.getdoc(view).split(chr(10) * 2)[0].replace('``', '`')}\n\n"
                f'```python\nov.explore({example}, "{view.name}")\n```\n\n'
                f"![{view.title}]({picture})\n\n"
                f"- Options: {listed(view.option_names())}.\n"
                f"- Panels: {listed(view.panels)}.\n"
                f"- Controls: {listed(control.family for control in scene.controls.values())}.\n"
            )
    return files | {"gallery.md": "\n".join(page)}


if __name__ == "__main__":
    (Path(__file__).parent / "pictures").mkdir(exist_ok=True)
    for path, text in gallery().items():
        (Path(__file__).parent / path).write_text(text, encoding="utf-8")
