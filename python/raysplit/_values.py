"""Turns Python's values into the text of a scene file, so that the library alone judges them."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._library import FilePath

Value = FilePath | ArrayLike | Iterable[str] | None


def value_text(value: object) -> str:
    """Nested lists and arrays go row by row, and numbers keep all their bits. None is the empty text, which resets."""
    if value is None:
        return ""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if hasattr(value, "__array__"):
        return " ".join(map(str, np.asarray(value).ravel().tolist()))
    if isinstance(value, Iterable):
        return " ".join("None" if item is None else value_text(item) for item in value)
    return str(value)


def assignment(key: str, value: Value) -> str:
    """The quotes keep a `#` or a `;` in the value from starting a comment."""
    return key + '="' + value_text(value).replace('"', '""') + '"'
