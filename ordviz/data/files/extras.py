"""Load the readers that a plain install leaves out."""

from importlib import import_module
from types import ModuleType

from ordviz.errors import DataError


def file_reader(module: str) -> ModuleType:
    """Import a library of one of the extras, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0].replace("_", "-")
        raise DataError(
            f"this kind of file needs {package}. Install it with: pip install {package}"
        ) from None
