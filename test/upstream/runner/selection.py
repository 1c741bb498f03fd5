"""Chooses the tests of a run."""

import re
import zlib
from pathlib import Path

SUITE_NAME = "AMDGPU"
SUFFIXES = (".ll", ".mir", ".s", ".test")
EXCLUDED_FOLDER = "Inputs"

_NAMING_RUN_LINE = re.compile(rb"RUN:.*(si-fold-operands|si-shrink-instructions)")


def all_tests(suite: Path) -> list[str]:
    paths = (path.relative_to(suite) for path in suite.rglob("*") if path.suffix in SUFFIXES)
    return sorted(str(path) for path in paths if EXCLUDED_FOLDER not in path.parts)


def lit_name(name: str) -> str:
    return f"{SUITE_NAME} :: {name}"


def names_replaced_passes(test: Path) -> bool:
    return _NAMING_RUN_LINE.search(test.read_bytes()) is not None


def is_sampled(name: str, one_in: int) -> bool:
    """Depends on the name alone, so that no other filter changes who is in the sample."""
    return zlib.crc32(name.encode()) % one_in == 0
