"""Takes one test through the plugin and, as far as needed, through stock."""

import shlex
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from .compare import class_of_failing_test, compare_outputs, describe_failure, set_sizes
from .llc_call import LlcCall, Output, find_options, option_value
from .reach import may_reach_plugin
from .results import CallResult, Outcome, TestResult, outputs_folder
from .script import Failure, Script
from .selection import names_replaced_passes
from .settings import Settings
from .stock import Stock
from .symbols import symbol_sizes


@dataclass(frozen=True)
class _Compiled:
    run_line: int
    stock_call: LlcCall
    our_call: LlcCall
    ours: Output


class Trial:
    def __init__(self, name: str, script: Script, scratch: Path, settings: Settings) -> None:
        self._name = name
        self._source = settings.suite / name
        self._script = script
        self._scratch = scratch
        self._settings = settings
        self._stock = Stock(settings.toolchain.llc, settings.cache)
        self._kept = outputs_folder(settings.out) / name
        self._compiled: list[_Compiled] = []

    def run(self) -> TestResult:
        shutil.rmtree(self._kept, ignore_errors=True)
        result = TestResult(self._name, Outcome.NOT_EXERCISED, names_replaced_passes(self._source))
        commands = list(self._script.llc_arguments())
        exercised = any(may_reach_plugin(arguments, self._settings) for arguments in commands)
        if not exercised and not (commands and self._settings.every_llc):
            return result
        failures = self._script.run(self._compile_with_plugin)
        stock_failures = []
        if failures or not self._settings.lazy_stock:
            result.calls = [
                self._compare(index, compiled, test_passes=not failures)
                for index, compiled in enumerate(self._compiled, start=1)
            ]
            if failures or self._stock.test_seconds(self._source) is None:
                stock_failures = self.run_stock()
        if any(call.outcome == Outcome.BROKEN for call in result.calls):
            result.outcome = Outcome.BROKEN
        elif not failures:
            result.outcome = Outcome.PASSES if exercised else Outcome.NOT_EXERCISED
        elif stock_failures:
            result.outcome, failures = Outcome.STOCK_FAILS, stock_failures
        else:
            result.outcome = class_of_failing_test(result.calls)
        if failures:
            result.complaint = f"RUN line {failures[0].run_line}: {failures[0].message}"
        return result

    def run_stock(self) -> list[Failure]:
        seconds: list[float] = []

        def compile_with_stock(_run_line: int, call: LlcCall) -> Output:
            output = self._stock.compile(call)
            seconds.append(output.seconds)
            return output

        failures = self._script.run(compile_with_stock)
        self._stock.record_test_seconds(self._source, sum(seconds))
        return failures

    def _compile_with_plugin(self, run_line: int, call: LlcCall) -> Output:
        if not self._settings.every_llc and not may_reach_plugin(call.arguments, self._settings):
            return self._stock.compile(call)
        # A later RUN line may overwrite a generated input before stock has read it.
        call = self._with_inputs_copied(call, Path(tempfile.mkdtemp(dir=self._scratch)))
        plugin = self._settings.plugin
        verified = plugin.with_verifier(call)
        our_call = plugin.apply(verified)
        ours = self._run(our_call)
        if ours.status != 0 and verified != call and self._verifier_stops_stock(call, verified):
            our_call = plugin.apply(call)
            ours = self._run(our_call)
        self._compiled.append(_Compiled(run_line, call, our_call, ours))
        return ours

    def _verifier_stops_stock(self, call: LlcCall, verified: LlcCall) -> bool:
        return self._stock.compile(verified).status != self._stock.compile(call).status

    def _run(self, call: LlcCall) -> Output:
        return call.run(self._settings.toolchain.llc, self._settings.cpu_seconds)

    def _compare(self, index: int, compiled: _Compiled, test_passes: bool) -> CallResult:
        stock, ours = self._stock.compile(compiled.stock_call), compiled.ours
        if stock.status == ours.status == 0 and _hides_sizes(compiled.stock_call):
            identical = stock == ours
            stock = self._stock.compile(_as_commented_assembly(compiled.stock_call))
            ours = stock if identical else self._run(_as_commented_assembly(compiled.our_call))
        result = compare_outputs(compiled.run_line, stock, ours)
        if self._settings.exact_sizes and result.sizes and not result.is_mir:
            self._measure_objects(compiled, result)
        is_notable = result.outcome in (Outcome.LARGER, Outcome.BROKEN) or not test_passes
        if result.outcome != Outcome.PASSES and is_notable:
            suffix = ".mir" if result.is_mir else ".s"
            result.stock_file = self._keep(f"{index}.stock{suffix}", stock)
            result.our_file = self._keep(f"{index}.ours{suffix}", ours)
            result.command = self._command(compiled.our_call, self._kept / f"{index}.inputs")
        return result

    def _measure_objects(self, compiled: _Compiled, result: CallResult) -> None:
        stock = self._stock.compile(_as_object(compiled.stock_call))
        if stock.status != 0:
            # Many tests hold inline assembly that is only a placeholder. llc's records stand.
            return
        ours = self._run(_as_object(compiled.our_call))
        if ours.status != 0:
            result.outcome = Outcome.BROKEN
            result.error = f"with -filetype=obj: {describe_failure(ours)}"
            return
        before = symbol_sizes(stock, self._settings.toolchain)
        after = symbol_sizes(ours, self._settings.toolchain)
        # A private function has no symbol.
        exact = {name: [before[name], after[name]] for name in before.keys() & after.keys()}
        set_sizes(result, {name: exact.get(name, sizes) for name, sizes in result.sizes.items()})

    def _keep(self, name: str, output: Output) -> str:
        self._kept.mkdir(parents=True, exist_ok=True)
        path = self._kept / name
        path.write_bytes(output.code.encode("latin-1"))
        if output.stderr:
            path.with_suffix(".err").write_bytes(output.stderr.encode("latin-1"))
        return str(path.relative_to(self._settings.out))

    def _command(self, call: LlcCall, inputs_folder: Path) -> str:
        """A shell command that repeats the call and prints the code."""
        call = self._with_inputs_copied(call, inputs_folder)
        plugin = self._settings.plugin
        words = [str(call.inputs.get(word, word)) for word in call.arguments]
        for option in reversed(list(find_options(words, "o"))):
            del words[option.span]
        if plugin.library:
            words[0] = f"-load-pass-plugin={plugin.original_library}"
        command = shlex.join([str(self._settings.toolchain.llc), *words, "-o", "-"])
        return f"{command} < {shlex.quote(str(call.stdin))}" if call.stdin else command

    def _with_inputs_copied(self, call: LlcCall, folder: Path) -> LlcCall:
        """Copies the inputs that the test itself made."""

        def lasting(path: Path) -> Path:
            if not path.is_relative_to(self._scratch):
                return path
            folder.mkdir(exist_ok=True)
            return Path(shutil.copy(path, folder))

        inputs = {name: lasting(path) for name, path in call.inputs.items()}
        return replace(call, inputs=inputs, stdin=call.stdin and lasting(call.stdin))


def _hides_sizes(call: LlcCall) -> bool:
    verbosity = [option.value for option in find_options(call.arguments, "asm-verbose", flag=True)]
    is_terse = bool(verbosity) and verbosity[-1].lower() in ("0", "false")
    return is_terse or option_value(call.arguments, "filetype") == "obj"


def _as_commented_assembly(call: LlcCall) -> LlcCall:
    return replace(call, arguments=[*call.arguments, "-filetype=asm", "-asm-verbose=1"])


def _as_object(call: LlcCall) -> LlcCall:
    return replace(call, arguments=[*call.arguments, "-filetype=obj"], merges_stderr=False)
