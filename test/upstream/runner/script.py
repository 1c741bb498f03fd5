"""Runs a test's RUN lines in lit's shell, handing each llc call to a function.

lit's worker makes the call itself, so no wrapper process starts. The rest of the pipeline then
reads a replay of llc's streams and exit status.
"""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import lit.Test
from lit import TestRunner
from lit.ShCommands import Command, GlobItem, Pipeline, Seq
from lit.ShUtil import ShParser

from .cache import Cache, digest
from .llc_call import LlcCall, Output

# Takes the number of the RUN line, counted from 1, and the call.
Compiler = Callable[[int, LlcCall], Output]

# These stand for the two folders while a line is parsed. lit does not quote what it substitutes,
# and a cached verdict must not depend on where the tests lie.
_SUITE = "/@suite@"
_SCRATCH = "/@scratch@"
_COMMAND_PREFIXES = ("not", "--crash", "!")


@dataclass(frozen=True)
class Failure:
    run_line: int
    message: str


class Script:
    def __init__(self, test: lit.Test.Test, lines: list[Any], scratch: Path, cache: Cache) -> None:
        self._environment = test.config.environment
        self._scratch = scratch
        self._cache = cache
        self._suite = test.suite.source_root
        self._source_digest = digest(Path(test.getSourcePath()).read_bytes())
        substitutions = TestRunner.getDefaultSubstitutions(test, _SCRATCH, f"{_SCRATCH}/test")
        features = dict.fromkeys(test.config.available_features, True)
        self._lines: list[Seq | Pipeline] = []
        for line in TestRunner.applySubstitutions(lines, substitutions, features):
            text = re.sub(TestRunner.kPdbgRegex, r"\2", line)
            if text.strip():
                text = text.replace(self._suite, _SUITE)
                self._lines.append(ShParser(text, pipefail=True).parse())

    def llc_arguments(self) -> Iterator[list[str]]:
        """The arguments of each llc call, without running anything."""
        pending = list(self._lines)
        while pending:
            node = pending.pop()
            if isinstance(node, Seq):
                pending += [node.lhs, node.rhs]
                continue
            for command in node.commands:
                if (position := _llc_position(command)) is not None:
                    yield [str(argument) for argument in command.args[position + 1 :]]

    def run(self, compiler: Compiler) -> list[Failure]:
        """Goes on after a line fails, because the class depends on every output."""
        shell = TestRunner.ShellEnvironment(str(self._scratch), self._environment)
        failures = []
        for number, line in enumerate(self._lines, start=1):
            message = self._run_node(line, shell, partial(compiler, number))
            if message is not None:
                failures.append(Failure(number, message))
        return failures

    def _run_node(
        self, node: Seq | Pipeline, shell: Any, compile_call: Callable[[LlcCall], Output]
    ) -> str | None:
        """Returns the complaint of what failed, or None."""
        if isinstance(node, Pipeline):
            return self._run_pipeline(node, shell, compile_call)
        message = self._run_node(node.lhs, shell, compile_call)
        if node.op == ("||" if message is None else "&&"):
            return message
        return self._run_node(node.rhs, shell, compile_call)

    def _run_pipeline(
        self, pipeline: Pipeline, shell: Any, compile_call: Callable[[LlcCall], Output]
    ) -> str | None:
        pending: list[Command] = []
        outputs: list[Output] = []
        feeder_message = None
        for original in pipeline.commands:
            command = self._with_real_paths(original)
            position = _llc_position(command)
            if position is None:
                pending.append(command)
                continue
            stdin = None
            if pending:
                stdin = self._scratch / f"piped-{os.urandom(4).hex()}"
                pending[-1].redirects.insert(0, ((">",), str(stdin)))
                feeder_message = _execute(Pipeline(pending, pipe_err=True), shell) or feeder_message
                stdin.touch()
            call = _describe_call(command, position, Path(shell.cwd), stdin)
            outputs.append(compile_call(call))
            replay = self._replay(call, outputs[-1])
            pending = [Command(command.args[:position] + replay, command.redirects)]
        rest = Pipeline(pending, pipeline.negate, pipe_err=True)
        if len(outputs) != 1 or not _is_self_contained(pipeline):
            return _execute(rest, shell) or feeder_message
        return self._cached_verdict(pipeline, outputs[0], rest, shell) or feeder_message

    def _cached_verdict(
        self, pipeline: Pipeline, output: Output, rest: Pipeline, shell: Any
    ) -> str | None:
        """FileCheck can cost as much as llc, and most outputs have been checked before."""
        key = [self._source_digest, repr(pipeline), {**asdict(output), "seconds": None}]
        record = self._cache.get("verdict", key)
        if record is None:
            record = {"message": _execute(rest, shell)}
            # A failure may be the machine's (a missing tool, a killed process), so it is retried.
            if record["message"] is None:
                self._cache.put("verdict", key, record)
        message: str | None = record["message"]
        return message

    def _replay(self, call: LlcCall, output: Output) -> list[str]:
        """Delivers llc's files, and returns a command that ends as llc did."""
        for name, path in call.outputs.items():
            if name in output.files:
                path.write_bytes(output.files[name].encode("latin-1"))
        stdout, stderr = self._scratch / "llc.stdout", self._scratch / "llc.stderr"
        stdout.write_bytes(output.stdout.encode("latin-1"))
        stderr.write_bytes(output.stderr.encode("latin-1"))
        ending = f"exit {output.status}"
        if output.status < 0:
            ending = "ulimit -c 0; kill -ABRT $$"
        return ["sh", "-c", f'cat "$2" >&2; cat "$1"; {ending}', "llc", str(stdout), str(stderr)]

    def _with_real_paths(self, command: Command) -> Command:
        def restore(word: str | GlobItem) -> str | GlobItem:
            if isinstance(word, GlobItem):
                return GlobItem(restore(word.pattern))
            return word.replace(_SUITE, self._suite).replace(_SCRATCH, str(self._scratch))

        redirects = [(operator, restore(target)) for operator, target in command.redirects]
        return Command([restore(word) for word in command.args], redirects)


def _llc_position(command: Command) -> int | None:
    for position, word in enumerate(command.args):
        if word == "llc":
            return position
        sets_variable = word == "env" or (command.args[0] == "env" and "=" in str(word))
        if word not in _COMMAND_PREFIXES and not sets_variable:
            break
    return None


def _describe_call(command: Command, position: int, folder: Path, stdin: Path | None) -> LlcCall:
    merges_stderr = False
    for operator, target in command.redirects:
        if operator == ("<",):
            stdin = folder / str(target)
        merges_stderr |= (operator, target) == ((">&", 2), "1") or operator in ((">&",), ("&>",))
    words = TestRunner.expand_glob_expressions(command.args[position:], str(folder))
    return LlcCall.localize(words[1:], folder, stdin, merges_stderr)


def _is_self_contained(pipeline: Pipeline) -> bool:
    """Whether it touches no file but one test, so that skipping it changes nothing."""
    words = [str(word) for command in pipeline.commands for word in command.args]
    for command in pipeline.commands:
        for operator, target in command.redirects:
            if operator not in (("<",), (">&", 2)) and target != os.devnull:
                return False
            words.append(str(target))
    files = {word[word.index("/@") :] for word in words if _SUITE in word or _SCRATCH in word}
    return len(files) == 1 and files.pop().startswith(_SUITE)


def _execute(pipeline: Pipeline, shell: Any) -> str | None:
    results: list[Any] = []
    status, _ = TestRunner.executeShCmd(pipeline, shell, results)
    if status == 0:
        return None
    complaints = "".join(result.stderr for result in results if result.exitCode != 0)
    return "\n".join(complaints.splitlines()[:6]) or f"exit status {status}"
