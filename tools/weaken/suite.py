"""The lit tests and batches of generated kernels, run on the plugin that instrument.py builds."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

from instrument import HERE, ROOT
from memo import Memo, digest

EXECUTED_FOLDERS = ["exec/rules", "exec/hazards", "wrong-code"]
TOOL_FOLDERS = ["exec", "gcn-ab", "gcn-fuzz", "hosts", "interp", "isa", "upstream", "weaken"]
# As in test/exec/coverage/seeded-share.test. Seeds this far apart share a default target.
FUZZ_SEEDS, FUZZ_TARGETS, FUZZ_BATCH = 2400, 40, 20
# A dropped term can make a loop endless.
LIMITS = ["prlimit", "--cpu=10", f"--as={16 << 30}", "--core=0"]


class Kind(Enum):
    CHECKED = "a lit test that checks instructions"
    EXECUTED = "a lit test that executes them"
    FUZZED = "a batch of generated kernels"


@dataclass
class Test:
    name: str  # A path under test/, or a list of seeds.
    kind: Kind
    seconds: float
    decided_by: set[int]  # The terms without which it would take another path.


@dataclass
class Failure:
    test: str
    is_wrong_result: bool  # Not a crash, an error of the verifier or other instructions.


def read_log(path: Path) -> set[int]:
    if not path.exists():
        return set()
    numbers = set(map(int, path.read_text().split()))
    path.unlink()
    return numbers


def execution_failed(report: str) -> bool:
    """Whether the first command to fail is gcn-run, or a FileCheck of what that has printed."""
    until_failure, _, _ = report.partition("# error: command failed")
    programs = re.findall(r"^# executed command: (\S+)", until_failure, re.MULTILINE)
    return programs[-1:] == ["gcn-run"] or programs[-2:] == ["gcn-run", "FileCheck"]


class Suite:
    def __init__(self, build: Path, folder: Path, jobs: int) -> None:
        """`build` is the project's own, which has the tools. `folder` holds the plugin."""
        self.build, self.folder, self.jobs = build, folder, jobs
        programs = [folder / "libgcnpasses.so", build / "gcn-run", build / "gcn-fuzz"]
        self.memo = Memo(folder / "results" / digest(programs))

    def lit(
        self, names: list[str], output: Path, flags: list[str], limits: list[str]
    ) -> list[dict[str, str]]:
        cache = (self.build / "CMakeCache.txt").read_text()
        lit = re.findall(r"^LIT:\w+=(.*)$", cache, re.MULTILINE)[0]
        results = output / "results.json"
        results.unlink(missing_ok=True)
        output.mkdir(parents=True, exist_ok=True)
        command = [*limits, lit, f"-Dbuild={self.build}", f"-Dplugin_dir={self.folder}"]
        command += [f"-Doutput={output}", f"--output={results}", *flags]
        command += [str(HERE / "lit" / name) for name in names]
        run = subprocess.run(command, capture_output=True, text=True)
        if not results.exists():
            sys.exit(f"{run.stderr}weaken: lit failed")
        tests: list[dict[str, str]] = json.loads(results.read_text())["tests"]
        return [test | {"name": test["name"].partition(" :: ")[2]} for test in tests]

    def fuzz(self, seeds: str, **environment: str) -> subprocess.CompletedProcess[str]:
        command = [*LIMITS, str(self.build / "gcn-fuzz"), f"--seeds={seeds}", "--jobs=1"]
        command += [f"--plugin={self.folder}/libgcnpasses.so", "--stock=on-mismatch"]
        command += ["--no-bisect", "--no-verify"]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)

    def record_folder(self, folder: str) -> list[Test]:
        output, tests = self.folder / "recording", []
        shutil.rmtree(output, ignore_errors=True)
        for test in self.lit([folder], output, [f"-j{self.jobs}"], limits=[]):
            path = Path(test["name"])
            terms = read_log(output / path.parent / "Output" / f"{path.name}.tmp.terms")
            kind = Kind.EXECUTED if str(path.parent) in EXECUTED_FOLDERS else Kind.CHECKED
            if test["code"] == "PASS":
                tests.append(Test(test["name"], kind, float(test["elapsed"]), terms))
            elif test["code"] == "FAIL":
                print(f"left out, since it fails as it is: {path}", file=sys.stderr)
        return tests

    def record_batch(self, first: int) -> Test:
        seeds = ",".join(str(first + FUZZ_TARGETS * index) for index in range(FUZZ_BATCH))
        log, start = self.folder / f"seed{first}.terms", time.monotonic()
        run = self.fuzz(seeds, GCN_WEAKEN_LOG=str(log))
        terms = read_log(log)
        if run.returncode:
            print(f"left out, since it fails as it is: gcn-fuzz --seeds={seeds}", file=sys.stderr)
        return Test(
            seeds, Kind.FUZZED, time.monotonic() - start, set() if run.returncode else terms
        )

    def record(self, pattern: str) -> list[Test]:
        """Runs the folders whose names match with no term dropped. Returns the tests that pass."""
        folders = {path.name for path in (ROOT / "test").iterdir() if path.is_dir()}
        tests = []
        for folder in sorted(folders - {*TOOL_FOLDERS, "__pycache__"} | {*EXECUTED_FOLDERS}):
            if re.search(pattern, folder):
                key = folder + digest((ROOT / "test" / folder).rglob("*"))
                tests += self.memo.recall(key, partial(self.record_folder, folder))
        if not re.search(pattern, "fuzz"):
            return tests

        def batch(first: int) -> Test:
            return self.memo.recall(f"seed {first}", partial(self.record_batch, first))

        rounds = range(1, FUZZ_SEEDS, FUZZ_TARGETS * FUZZ_BATCH)
        firsts = [start + target for start in rounds for target in range(FUZZ_TARGETS)]
        with ThreadPoolExecutor(self.jobs) as pool:
            return tests + list(pool.map(batch, firsts))

    def first_failure(self, number: int, tests: list[Test]) -> Failure | None:
        """Runs tests of one kind without a term."""
        files = digest(ROOT / "test" / test.name for test in tests)
        key = f"{number} {sorted(test.name for test in tests)} {files}"
        return self.memo.recall(key, partial(self.run_without, number, tests))

    def run_without(self, number: int, tests: list[Test]) -> Failure | None:
        if tests and tests[0].kind != Kind.FUZZED:
            flags = ["-j1", "--max-failures=1", f"-Dweaken={number}"]
            names = [test.name for test in tests]
            for result in self.lit(names, self.folder / "trials" / str(number), flags, LIMITS):
                if result["code"] == "FAIL":
                    return Failure(result["name"], execution_failed(result["output"]))
            return None
        for test in tests:
            run = self.fuzz(test.name, GCN_WEAKEN=str(number))
            if run.returncode:
                seed = re.search(r"^seed \d+(?=.*wrong$)", run.stdout, re.MULTILINE)
                is_wrong = re.search(r"^  ours: (?!does not compile)", run.stdout, re.MULTILINE)
                return Failure(f"gcn-fuzz, {seed[0] if seed else test.name}", bool(is_wrong))
        return None
