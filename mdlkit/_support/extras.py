"""Importing the libraries that are optional."""

import importlib
from typing import Any


def require(module: str, extra: str, purpose: str) -> Any:
    """The module, or an error that names the extra that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs the '{extra}' extra: pip install 'mdlkit[{extra}]'"
        ) from error
