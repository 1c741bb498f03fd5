"""Computes a class from stock's output and ours."""

import re
from collections.abc import Iterable

from .commute import differs_only_by_commutes
from .listing import Function, is_mir, split_functions
from .llc_call import Output
from .results import CallResult, Outcome

_CAUSE = re.compile(
    r"^(\*\*\* Bad machine code|- function|- instruction|LLVM ERROR|.*error:).*", re.M
)


def compare_outputs(run_line: int, stock: Output, ours: Output) -> CallResult:
    # Where stock reports an error, ours may too, but it may not crash instead.
    if ours.timed_out or ours.status != 0 == stock.status or ours.status < 0 <= stock.status:
        return CallResult(run_line, Outcome.BROKEN, error=describe_failure(ours))
    result = CallResult(run_line, Outcome.NO_LARGER, is_mir(stock.code))
    if stock.status < 0:
        # A crash report holds addresses, which change from run to run.
        return CallResult(run_line, Outcome.PASSES) if ours.status < 0 else result
    stock_functions = split_functions(stock.code)
    result.functions = len(stock_functions)
    same_messages = (stock.status, stock.stderr) == (ours.status, ours.stderr)
    if stock.code == ours.code:
        result.outcome = Outcome.PASSES if same_messages else Outcome.NO_LARGER
    elif differs_only_by_commutes(stock.code, ours.code, result.is_mir):
        # The two spellings of an instruction have one encoding format, so the sizes are equal.
        result.outcome = Outcome.COMMUTED if same_messages else Outcome.NO_LARGER
    else:
        set_sizes(result, _changed_sizes(stock_functions, split_functions(ours.code)))
    return result


def set_sizes(result: CallResult, sizes: dict[str, list[int]]) -> None:
    result.sizes = sizes
    result.outcome = Outcome.LARGER if result.grown else Outcome.NO_LARGER


def class_of_failing_test(calls: Iterable[CallResult]) -> Outcome:
    """The worst of its calls. A test that fails on stock's very output differs somewhere else."""
    worst = max((call.outcome for call in calls), key=list(Outcome).index, default=Outcome.PASSES)
    return Outcome.NO_LARGER if worst == Outcome.PASSES else worst


def _changed_sizes(stock: dict[str, Function], ours: dict[str, Function]) -> dict[str, list[int]]:
    sizes = {}
    for name, function in stock.items():
        if name in ours and ours[name] != function:
            before, after = function.size(), ours[name].size()
            if before is not None and after is not None:
                sizes[name] = [before, after]
    return sizes


def describe_failure(output: Output) -> str:
    if output.timed_out:
        return "llc ran out of time"
    messages = output.stderr or output.stdout
    causes = [match.group() for match in _CAUSE.finditer(messages)][:3]
    causes += re.findall(r"Running pass '.*' on function .*", messages)[:1]
    ending = f"signal {-output.status}" if output.status < 0 else f"exit status {output.status}"
    return "\n".join([*causes, f"llc ended with {ending}"])
