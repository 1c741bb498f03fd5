"""One call of llc, freed from the paths of the test folder so that its result can be cached."""

import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .cache import digest

_OUTPUT_OPTIONS = ("o", "pass-remarks-output", "split-dwarf-output")
# Limits are on CPU time, which a busy machine does not stretch. This catches a sleeping llc.
_WALL_SECONDS_PER_CPU_SECOND = 20


@dataclass(frozen=True)
class Option:
    name: str
    value: str
    span: slice


def find_options(arguments: Sequence[str], *names: str, flag: bool = False) -> Iterator[Option]:
    """Yields `-name=value`, `--name=value` and, unless it is a flag, `-name value`."""
    for index, argument in enumerate(arguments):
        name, equals, value = argument.lstrip("-").partition("=")
        if not argument.startswith("-") or name not in names:
            continue
        if equals or flag or index + 1 == len(arguments):
            yield Option(name, value, slice(index, index + 1))
        else:
            yield Option(name, arguments[index + 1], slice(index, index + 2))


def option_value(arguments: Sequence[str], name: str) -> str | None:
    values = [option.value for option in find_options(arguments, name)]
    return values[-1] if values else None


@dataclass(frozen=True)
class Output:
    """What llc left behind. Bytes are held as Latin-1 text, which JSON can store."""

    status: int
    stdout: str
    stderr: str
    files: dict[str, str]
    seconds: float = field(compare=False)

    @property
    def code(self) -> str:
        """From the file of -o, the file that llc names after its input, or stdout."""
        names = [name for name in self.files if name == "o.out" or name.endswith((".s", ".o"))]
        return self.files[names[0]] if names else self.stdout

    @property
    def timed_out(self) -> bool:
        return self.status == -signal.SIGXCPU

    @property
    def interrupted(self) -> bool:
        return -self.status in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGHUP)


@dataclass(frozen=True)
class LlcCall:
    """Its arguments name files by the bare names in `inputs` and `outputs`."""

    arguments: list[str]
    inputs: dict[str, Path]
    outputs: dict[str, Path]
    stdin: Path | None
    merges_stderr: bool

    @staticmethod
    def localize(
        arguments: Sequence[str], folder: Path, stdin: Path | None, merges_stderr: bool
    ) -> "LlcCall":
        local = list(arguments)
        outputs: dict[str, Path] = {}
        for option in reversed(list(find_options(local, *_OUTPUT_OPTIONS))):
            if option.value not in ("-", os.devnull):
                name = f"{option.name}.out"
                outputs[name] = folder / option.value
                local[option.span] = [f"-{option.name}={name}"]
        inputs: dict[str, Path] = {}
        for index, argument in enumerate(local):
            prefix, value = "", argument
            if argument.startswith("-"):
                name, equals, value = argument.partition("=")
                prefix = name + equals
            if value not in outputs and os.path.isfile(path := folder / value):
                inputs[path.name] = path
                local[index] = prefix + path.name
        return LlcCall(local, inputs, outputs, stdin, merges_stderr)

    def key(self) -> dict[str, Any]:
        """Everything but llc itself that the output depends on."""
        return {
            "arguments": self.arguments,
            "inputs": {name: digest(path.read_bytes()) for name, path in self.inputs.items()},
            "stdin": digest(self.stdin.read_bytes()) if self.stdin else None,
            "merges_stderr": self.merges_stderr,
        }

    def run(self, llc: Path, cpu_seconds: int | None = None) -> Output:
        # llc writes beside its input when it has no -o, so it only ever sees links.
        with tempfile.TemporaryDirectory(prefix="llc-") as scratch:
            folder = Path(scratch)
            for name, path in self.inputs.items():
                (folder / name).symlink_to(path)
            started = _children_cpu_seconds()
            status, stdout, stderr = self._spawn(llc, folder, cpu_seconds)
            files = {
                path.name: path.read_bytes().decode("latin-1")
                for path in folder.iterdir()
                if not path.is_symlink()
            }
        seconds = _children_cpu_seconds() - started
        return Output(status, stdout.decode("latin-1"), stderr.decode("latin-1"), files, seconds)

    def _spawn(self, llc: Path, folder: Path, cpu_seconds: int | None) -> tuple[int, bytes, bytes]:
        def set_limits() -> None:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            if cpu_seconds:
                resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds + 5))

        with open(self.stdin or os.devnull, "rb") as stdin:
            try:
                process = subprocess.run(
                    ["llc", *self.arguments],
                    executable=llc,
                    cwd=folder,
                    # Naming the frames of a crash takes seconds.
                    env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT if self.merges_stderr else subprocess.PIPE,
                    preexec_fn=set_limits,
                    timeout=cpu_seconds and cpu_seconds * _WALL_SECONDS_PER_CPU_SECOND,
                )
            except subprocess.TimeoutExpired:
                return -signal.SIGXCPU, b"", b""
        return process.returncode, process.stdout, process.stderr or b""


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
