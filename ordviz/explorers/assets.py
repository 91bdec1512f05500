"""The browser's script and styles, put together for the widget and for saved pages."""

from functools import cache
from importlib.resources import files

from ordviz.drawing.svg import FONT
from ordviz.drawing.theme import THEMES


def _read(name: str) -> str:
    return (files("ordviz.explorers") / "static" / name).read_text(encoding="utf-8")


@cache
def script(*parts: str) -> str:
    """The drawing script followed by others, such as ``"saved"``, as a single module."""
    return "".join(_read(f"{name}.js") for name in ("picture", *parts))


@cache
def styles(*extras: str) -> str:
    """The style sheet, with the colours of both themes, followed by any others that are named."""
    return colors(".ordviz") + "".join(_read(f"{name}.css") for name in ("ordviz", *extras))


def colors(root: str) -> str:
    """CSS that gives the elements matching `root` the colours of the theme around them."""
    light, dark = (
        "".join(f"--ordviz-{name}:{color};" for name, color in THEMES[theme].items())
        for theme in ("light", "dark")
    )
    return (
        f"{root},.ordviz-page{{{light}--ordviz-font:{FONT}}}"
        f'[data-jp-theme-light="false"] {root},.vscode-dark {root}{{{dark}}}'
        f"@media (prefers-color-scheme:dark){{.ordviz-page,.ordviz-page {root}{{{dark}}}}}\n"
    )
