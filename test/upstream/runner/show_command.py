"""The `show` command: views of the results of a run."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from . import results
from .differences import changed_functions
from .errors import UsageError
from .option_types import count, pattern
from .results import SHORT_OF_PARITY, CallResult, Outcome, TestResult
from .summary import summarize


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)
    tests = [test for test in results.load(options.out) if options.tests.search(test.name)]
    if not tests:
        raise UsageError(f"no test in {options.out} matches '{options.tests.pattern}'")
    tests = [
        test
        for test in tests
        if (test.names_passes or not options.naming)
        and (not options.classes or test.outcome in options.classes)
    ]
    for line in _VIEWS[options.view](tests, options):
        print(line)
    return 0


def _summary(tests: list[TestResult], _options: argparse.Namespace) -> Iterator[str]:
    yield summarize(tests)


def _list(tests: list[TestResult], _options: argparse.Namespace) -> Iterator[str]:
    return (f"{test.outcome:<14}{test.name}" for test in tests)


def _diff(tests: list[TestResult], options: argparse.Namespace) -> Iterator[str]:
    for test in tests:
        calls = _differing_calls(test)
        if not calls and test.outcome not in (*SHORT_OF_PARITY, Outcome.STOCK_FAILS):
            continue
        yield f"=== {test.name}: {test.outcome}"
        lines = (line for call in calls for line in _diff_call(call, options))
        if not calls:
            yield test.complaint
        yield from islice(lines, options.limit or None)
        if next(lines, None) is not None:
            yield "(more with --limit 0)"


def _diff_call(call: CallResult, options: argparse.Namespace) -> Iterator[str]:
    yield f"RUN line {call.run_line}: {call.command}"
    if call.error:
        yield call.error
        return
    shown = False
    for pair in changed_functions(options.out, call):
        if not options.function.search(pair.name):
            continue
        if lines := list(pair.diff(options.context, options.ignore_registers)):
            shown = True
            sizes = " -> ".join(map(str, call.sizes.get(pair.name, ["?"])))
            yield f"@@ {pair.name}: {sizes} bytes"
            yield from lines
    if not shown:
        yield f"No instruction to show; see {options.out / call.our_file} and its neighbours"


def _grown(tests: list[TestResult], options: argparse.Namespace) -> Iterator[str]:
    rows = [
        (ours - stock, stock, ours, test.name, call, function)
        for test in tests
        for call in test.calls
        for function, (stock, ours) in call.grown.items()
        if options.function.search(function)
    ]
    rows.sort(key=lambda row: -row[0])
    for growth, stock, ours, name, call, function in rows[: options.limit or None]:
        note = " (MIR estimate)" if call.is_mir else ""
        place = f"{name} RUN line {call.run_line} {function}"
        yield f"{growth:+6} {stock:>6} -> {ours:<6} {place}{note}"
    yield f"{len(rows)} functions grew, by {sum(row[0] for row in rows)} bytes"


def _causes(tests: list[TestResult], options: argparse.Namespace) -> Iterator[str]:
    test_names: dict[str, set[str]] = defaultdict(set)
    examples: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for test in tests:
        if test.outcome not in (options.classes or SHORT_OF_PARITY):
            continue
        for call in _differing_calls(test):
            for cause, length, function in _causes_of_call(call, options.out):
                test_names[cause].add(test.name)
                examples[cause].append((length, f"{test.name} RUN line {call.run_line} {function}"))
    yield "tests functions  cause (-stock's +ours), and its shortest example"
    ranked = sorted(test_names, key=lambda cause: (-len(test_names[cause]), len(cause), cause))
    for cause in ranked[: options.limit or None]:
        yield f"{len(test_names[cause]):>5} {len(examples[cause]):>9}  {cause[:160]}"
        yield f"{'':19}{min(examples[cause])[1]}".rstrip()


def _causes_of_call(call: CallResult, out: Path) -> Iterator[tuple[str, int, str]]:
    if call.error:
        yield re.sub(r" on function .*", "", call.error.splitlines()[0]), 0, ""
        return
    for pair in changed_functions(out, call):
        if cause := pair.cause():
            yield cause, len(pair.stock.text), pair.name


def _differing_calls(test: TestResult) -> list[CallResult]:
    """The worst first, because a limit may cut off the rest."""
    calls = [call for call in test.calls if call.our_file and call.outcome != Outcome.COMMUTED]
    return sorted(calls, key=lambda call: -SHORT_OF_PARITY.index(call.outcome))


_VIEWS = {"summary": _summary, "list": _list, "diff": _diff, "grown": _grown, "causes": _causes}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Show the results of `run`.")
    add = parser.add_argument
    add("view", choices=_VIEWS)
    add("tests", nargs="?", type=pattern, default="", metavar="REGEX", help="test names")
    add(
        "--out",
        type=Path,
        default=results.DEFAULT_FOLDER,
        metavar="DIR",
        help="the results folder; default: %(default)s",
    )
    add("--class", dest="classes", action="append", choices=[str(name) for name in Outcome])
    add("--naming", action="store_true", help="only tests that name the fold or shrink pass")
    add("--function", type=pattern, default="", metavar="REGEX", help="for diff and grown")
    add(
        "--limit",
        type=count,
        default=40,
        metavar="N",
        help="lines of each test's diff, or entries; 0 for all; default: %(default)s",
    )
    add("--context", type=count, default=1, metavar="N", help="unchanged lines around a change")
    add("--ignore-registers", action="store_true", help="hide changes of register numbers too")
    return parser
