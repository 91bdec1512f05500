"""Where a guide's data came from, and which of its columns look likely."""

import io
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ordviz.data.columns import ColumnGuesses, guess_columns
from ordviz.data.files.reading import read, sheet_names
from ordviz.errors import DataError
from ordviz.frozen import FrozenMapping
from ordviz.models.code import literal
from ordviz.views.state import NOTHING

File = Path | io.BytesIO


@dataclass(frozen=True, eq=False)
class Origin:
    """A frame, with the path or the upload that it was read from, if any."""

    frame: pd.DataFrame
    file: File | None = None
    sheets: tuple[str, ...] = ()
    options: FrozenMapping[str] = NOTHING  # of `read`, as a person chose them

    @classmethod
    def open(
        cls,
        data: pd.DataFrame | str | os.PathLike[str] | io.BytesIO,
        sheet: str | int | None,
        liking: str | None = None,
    ) -> "Origin":
        """With no `sheet`, a workbook opens on the one it is `liking`, or its first useful one."""
        if isinstance(data, pd.DataFrame):
            if sheet is not None:
                raise DataError("A DataFrame has no sheets. Leave sheet= out, or pass a path.")
            if data.empty:
                raise DataError("The DataFrame is empty. Pass one with rows of answers.")
            return cls(data.copy(deep=False))
        file = data if isinstance(data, io.BytesIO) else Path(data)
        sheets = tuple(sheet_names(file))
        if sheet is None and len(sheets) > 1:
            for name in sorted(sheets, key=lambda name: name != liking):
                with suppress(DataError):
                    origin = cls(read(file, sheet=name), file, sheets)
                    if origin.guesses.answers and origin.guesses.groups:
                        return origin
            sheet = sheets[0]
        return cls(read(file, sheet=sheet), file, sheets)

    @classmethod
    def read_with(cls, file: File, **options: Any) -> "Origin":
        return cls(read(file, **options), file, tuple(sheet_names(file)), FrozenMapping(options))

    def reread(self, **options: str) -> "Origin":
        """The same file on another sheet, or in another encoding."""
        assert self.file is not None
        return Origin.read_with(self.file, **self._reading() | options)

    @property
    def doubtful_encoding(self) -> str | None:
        """The encoding in use, unless the file's own bytes leave no doubt of it."""
        found = self.frame.attrs.get("encoding", "utf") if self.file else "utf"
        return found if "encoding" in self.options or not found.startswith("utf") else None

    @property
    def has_unclear_figures(self) -> bool:
        """Whether the file has a column in which 1.200 could be a fraction or twelve hundred."""
        notes = self.frame.attrs["notes"] if self.file else []
        return any(note.kind == "unclear figures" for note in notes)

    def _reading(self) -> dict[str, str]:
        return {**self.options, **({} if self.sheet is None else {"sheet": self.sheet})}

    @cached_property
    def guesses(self) -> ColumnGuesses:
        return guess_columns(self.frame)

    @cached_property
    def columns(self) -> tuple[object, ...]:
        return tuple(self.frame.columns.unique())

    @cached_property
    def fields(self) -> tuple[object, ...]:
        """The columns, and any index levels that have names, as an ID's may."""
        levels = (name for name in self.frame.index.names if name is not None)
        return tuple(dict.fromkeys([*self.columns, *levels]))

    @property
    def name(self) -> str:
        return "Your DataFrame" if self.file is None else self.file.name

    @property
    def sheet(self) -> str | None:
        """The sheet that was read, where there is a choice."""
        return self.frame.attrs["sheet"] if len(self.sheets) > 1 else None

    def wording(self, column: object) -> str:
        """The question behind a column, where the file gives more than its name."""
        return str(self.frame.attrs.get("questions", {}).get(column, ""))

    def code(self) -> str:
        """A statement that reads the file into ``survey``."""
        is_path = isinstance(self.file, Path)
        options = "".join(f", {name}={literal(x)}" for name, x in self._reading().items())
        advice = "" if is_path else "# An upload is not saved: put the file beside this notebook.\n"
        path = literal(str(self.file if is_path else self.name))
        return f"{advice}survey = ov.read({path}{options})"
