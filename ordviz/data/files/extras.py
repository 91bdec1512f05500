"""Load the readers that a plain install leaves out."""

from importlib import import_module
from types import ModuleType

from ordviz.errors import DataError


def file_reader(module: str) -> ModuleType:
    """Import a library of the `files` extra, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise DataError(
            f"this kind of file needs {module}. Install it with: pip install {module}"
        ) from None
