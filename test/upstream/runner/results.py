"""The classes, the record of each test, and the results folder that holds them."""

import json
import os
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from .errors import UsageError

DEFAULT_FOLDER = Path("build-upstream")


class Outcome(StrEnum):
    """Up to BROKEN, each is worse than the one before."""

    PASSES = "passes"
    COMMUTED = "commuted"
    NO_LARGER = "no-larger"
    LARGER = "larger"
    BROKEN = "broken"
    NOT_EXERCISED = "not-exercised"
    STOCK_FAILS = "stock-fails"


AT_PARITY = (Outcome.PASSES, Outcome.COMMUTED)
SHORT_OF_PARITY = (Outcome.NO_LARGER, Outcome.LARGER, Outcome.BROKEN)
EXERCISED = AT_PARITY + SHORT_OF_PARITY


@dataclass
class CallResult:
    """One llc call of a test. PASSES here means that its output is stock's."""

    run_line: int
    outcome: Outcome
    is_mir: bool = False
    functions: int = 0
    # Stock's size and ours, for each function whose text differs.
    sizes: dict[str, list[int]] = field(default_factory=dict)
    error: str = ""
    command: str = ""
    # Relative to the results folder, and empty where the outputs are not kept.
    stock_file: str = ""
    our_file: str = ""

    @property
    def grown(self) -> dict[str, list[int]]:
        return {name: sizes for name, sizes in self.sizes.items() if sizes[1] > sizes[0]}


@dataclass
class TestResult:
    name: str
    outcome: Outcome
    names_passes: bool
    complaint: str = ""
    calls: list[CallResult] = field(default_factory=list)


def results_file(out: Path) -> Path:
    return out / "results.jsonl"


def outputs_folder(out: Path) -> Path:
    return out / "outputs"


def append(out: Path, result: TestResult) -> None:
    """One write to a file opened for appending, so that workers do not interleave."""
    descriptor = os.open(results_file(out), os.O_WRONLY | os.O_APPEND)
    os.write(descriptor, _encode(result).encode())
    os.close(descriptor)


def save(out: Path, results: list[TestResult]) -> None:
    results_file(out).write_text("".join(map(_encode, results)), encoding="utf-8")


def load(out: Path) -> list[TestResult]:
    """In order of name. A test's last record is the one that counts."""
    if not results_file(out).is_file():
        raise UsageError(f"{out} holds no results: name the folder of an earlier run with --out")
    results = {}
    with results_file(out).open(encoding="utf-8") as lines:
        for line in lines:
            result = TestResult(**_with_outcome(record := json.loads(line)))
            result.calls = [CallResult(**_with_outcome(call)) for call in record["calls"]]
            results[result.name] = result
    return [results[name] for name in sorted(results)]


def _with_outcome(record: dict[str, Any]) -> dict[str, Any]:
    return {**record, "outcome": Outcome(record["outcome"])}


def _encode(result: TestResult) -> str:
    return json.dumps(asdict(result)) + "\n"
