"""The test format and configuration that lit loads."""

import functools
import pickle
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
from lit import Test, TestRunner

from . import results
from .results import Outcome
from .script import Script
from .selection import EXCLUDED_FOLDER, SUFFIXES, SUITE_NAME
from .settings import Settings
from .trial import Trial

_RESULT_CODES = {
    Outcome.PASSES: Test.PASS,
    Outcome.COMMUTED: Test.ResultCode("COMMUTED", "Commuted", False),
    Outcome.NO_LARGER: Test.ResultCode("NO-LARGER", "No Larger", False),
    Outcome.LARGER: Test.ResultCode("LARGER", "Larger", False),
    Outcome.BROKEN: Test.FAIL,
    Outcome.NOT_EXERCISED: Test.UNSUPPORTED,
    Outcome.STOCK_FAILS: Test.XFAIL,
}


class ComparingFormat(lit.formats.FileBasedTest):  # type: ignore[misc]
    def __init__(self, settings_file: Path) -> None:
        # lit pickles the format with every test, so it holds a path rather than the settings.
        self._settings_file = settings_file

    def getTestsForPath(self, suite: Any, path: tuple[str, ...], *rest: Any) -> Iterator[Any]:
        if "/".join(path) in _load(self._settings_file).tests:
            yield from super().getTestsForPath(suite, path, *rest)

    def execute(self, test: Test.Test, _lit_config: Any) -> Test.Result:
        settings = _load(self._settings_file)
        name = "/".join(test.path_in_suite)
        lines = TestRunner.parseIntegratedTestScript(test, require_script=False)
        if isinstance(lines, Test.Result) or test.config.unsupported:
            # lit does not run it here: an unmet REQUIRES line, for example.
            lines = []
        with tempfile.TemporaryDirectory(prefix="test-") as folder:
            scratch = Path(folder)
            trial = Trial(name, Script(test, lines, scratch, settings.cache), scratch, settings)
            if settings.stock_only:
                return Test.Result(Test.XFAIL if trial.run_stock() else Test.PASS)
            result = trial.run()
        results.append(settings.out, result)
        # An XFAIL line would make lit turn the class into one of its own codes.
        test.xfails = []
        errors = [f"{call.command}\n{call.error}" for call in result.calls if call.error]
        return Test.Result(_RESULT_CODES[result.outcome], "\n".join(errors) or result.complaint)


@functools.cache
def _load(settings_file: Path) -> Settings:
    settings: Settings = pickle.loads(settings_file.read_bytes())
    return settings


def configure(config: Any, settings_file: Path) -> None:
    settings = _load(settings_file)
    config.name = SUITE_NAME
    config.test_format = ComparingFormat(settings_file)
    config.suffixes = list(SUFFIXES)
    config.excludes = [EXCLUDED_FOLDER]
    config.test_source_root = str(settings.suite)
    config.test_exec_root = str(settings.out)
    # A checkout's lit.local.cfg asks for this.
    config.targets = frozenset(["AMDGPU"])
    config.available_features |= {"amdgpu-registered-target", "object-emission"}
    if settings.toolchain.has_assertions:
        config.available_features.add("asserts")
    config.substitutions += [("%llc_dwarf", "llc"), ("%python", shlex.quote(sys.executable))]
    config.environment["PATH"] = settings.toolchain.search_path
    config.environment["FILECHECK_OPTS"] = "-dump-input=never"
