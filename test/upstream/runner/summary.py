"""The counts and shares of a run."""

from collections import Counter

from .results import AT_PARITY, EXERCISED, Outcome, TestResult

_MEANINGS = {
    Outcome.PASSES: "passes as written",
    Outcome.COMMUTED: "differs only in the order of commuted operands",
    Outcome.NO_LARGER: "differs, and our code is no larger",
    Outcome.LARGER: "differs, and our code is larger",
    Outcome.BROKEN: "fails to compile or verify where stock does not",
    Outcome.NOT_EXERCISED: "does not exercise the plugin",
    Outcome.STOCK_FAILS: "fails with stock too",
}


def summarize(results: list[TestResult]) -> str:
    naming = [result for result in results if result.names_passes]
    counts = Counter(result.outcome for result in results)
    naming_counts = Counter(result.outcome for result in naming)
    lines = [f"{'class':<14}{'tests':>6}{'naming':>8}"]
    lines += [
        f"{outcome:<14}{counts[outcome]:>6}{naming_counts[outcome]:>8}  {meaning}"
        for outcome, meaning in _MEANINGS.items()
    ]
    lines += [
        "",
        f"First two classes, of the tests that exercise the plugin: {_parity(counts)}",
        f"  of those naming si-fold-operands or si-shrink-instructions: {_parity(naming_counts)}",
        f"Functions no larger than stock's, in assembly: {_no_larger(results, is_mir=False)}",
        f"  in MIR, by estimate: {_no_larger(results, is_mir=True)}",
        f"Tests that fail to compile or verify where stock does not: {counts[Outcome.BROKEN]}",
    ]
    return "\n".join(lines)


def _parity(counts: Counter[Outcome]) -> str:
    return _share(sum(counts[key] for key in AT_PARITY), sum(counts[key] for key in EXERCISED))


def _no_larger(results: list[TestResult], is_mir: bool) -> str:
    calls = [
        call
        for result in results
        for call in result.calls
        if result.outcome in EXERCISED and call.is_mir == is_mir
    ]
    functions = sum(call.functions for call in calls)
    return _share(functions - sum(len(call.grown) for call in calls), functions)


def _share(part: int, whole: int) -> str:
    # Rounded down, so that a share just short of a target never shows as the target.
    return f"{part} of {whole} ({10000 * part // whole / 100:.2f}%)" if whole else "none"
