"""Runs llc under callgrind, and reads what each function's callees cost."""

import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Profile:
    """Instruction counts: the total, and for each caller the inclusive cost of each callee."""

    total: int = 0
    calls: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def callees(self, caller_part: str) -> Counter[str]:
        """The callees of the functions whose name contains `caller_part`."""
        return sum((c for name, c in self.calls.items() if caller_part in name), Counter())


def parse(text: str) -> Profile:
    profile = Profile()
    caller = callee = ""
    is_call_cost = False
    for line in text.splitlines():
        key, _, value = line.partition("=")
        if is_call_cost:
            profile.calls[caller][callee] += int((line.split() + ["0"])[1])
        elif key == "fn":
            caller = re.sub(r"'\d+$", "", value)
        elif key == "cfn":
            callee = re.sub(r"'\d+$", "", value)
        elif line.startswith("totals:"):
            profile.total = int(line.split()[1])
        is_call_cost = key == "calls"
    return profile


def profile(command: list[str]) -> Profile:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "callgrind.out")
        valgrind = ["valgrind", "--quiet", "--tool=callgrind", "--compress-strings=no"]
        subprocess.run([*valgrind, f"--callgrind-out-file={output}", *command], check=True)
        return parse(output.read_text(errors="replace"))


def instructions(command: list[str]) -> int:
    """The total alone, which cachegrind counts in less than half the time."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "cachegrind.out")
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--vex-guest-chase=no"]
        files = [f"--cachegrind-out-file={output}", f"--log-file={folder}/log"]
        subprocess.run([*valgrind, *files, *command], check=True)
        return int(output.read_bytes().split()[-1])


def peak_memory(command: list[str]) -> int:
    """The largest resident set of a plain run, in KiB."""
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return usage.ru_maxrss
