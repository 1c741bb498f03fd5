"""Converters for the values of command-line options."""

import re
from argparse import ArgumentTypeError
from pathlib import Path


def absolute_path(text: str) -> Path:
    return Path(text).resolve()


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def positive(text: str) -> int:
    if count(text) == 0:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    """Ignores case, as lit's filters do."""
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise ArgumentTypeError(f"'{text}' is no regular expression: {error}") from None
