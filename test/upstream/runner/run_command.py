"""The `run` command: checks its input, starts lit and prints the summary."""

import argparse
import fcntl
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import results, selection, suite, toolchain
from .cache import Cache, digest
from .errors import UsageError
from .llc_call import LlcCall
from .plugin import VERIFY, Plugin, replacements_for
from .run_options import parse_options
from .settings import Settings
from .stock import Stock
from .summary import summarize

_LIT_CONFIG = """\
import pathlib, sys
sys.path.insert(0, {package_parent!a})
import runner.lit_format
runner.lit_format.configure(config, pathlib.Path(__file__).with_name("settings.pickle"))
"""


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    for folder in (options.out, options.cache):
        if folder.is_relative_to(options.folder):
            raise UsageError(f"{folder} is inside {options.folder}, which is only ever read")
    tools = toolchain.inspect(options.tools)
    cache = Cache(options.cache, tools.identity)
    tests_folder = suite.locate(options.folder, options.cache)
    with tempfile.TemporaryDirectory(prefix="upstream-") as scratch:
        settings = Settings(
            suite=tests_folder,
            tests=_choose_tests(options, tests_folder, Stock(tools.llc, cache)),
            out=Path(scratch) if options.stock_only else options.out,
            toolchain=tools,
            cache=cache,
            plugin=_prepare_plugin(options, tools.llc, Path(scratch)),
            cpu_seconds=options.timeout,
            every_llc=options.every_llc,
            exact_sizes=options.exact_sizes,
            lazy_stock=options.lazy_stock,
            stock_only=options.stock_only,
        )
        if options.stock_only:
            return _run_lit(settings, options.lit_arguments, Path(scratch))
        with _claim_results_folder(options.out, keep_results=options.rerun):
            status = _run_lit(settings, options.lit_arguments, Path(scratch))
            outcomes = results.load(options.out)
            results.save(options.out, outcomes)
    if outcomes:
        print(f"\n{summarize(outcomes)}\nResults: {results.results_file(options.out)}")
    return status


def _choose_tests(options: argparse.Namespace, folder: Path, stock: Stock) -> frozenset[str]:
    tests = selection.all_tests(folder)
    # Filtered here rather than by lit, so that a mistyped filter leaves the last results alone.
    if options.filter:
        tests = [name for name in tests if options.filter.search(selection.lit_name(name))]
    if options.filter_out:
        tests = [name for name in tests if not options.filter_out.search(selection.lit_name(name))]
    if options.rerun:
        earlier = results.load(options.out)
        short = {result.name for result in earlier if result.outcome in results.SHORT_OF_PARITY}
        tests = [name for name in tests if name in short]
    tests = [name for name in tests if selection.is_sampled(name, options.sample)]
    if options.naming:
        tests = [name for name in tests if selection.names_replaced_passes(folder / name)]
    if options.quick is not None:
        times = {name: stock.test_seconds(folder / name) for name in tests}
        if untimed := sum(seconds is None for seconds in times.values()):
            print(f"--quick leaves out {untimed} tests that stock has not run", file=sys.stderr)
        tests = [name for name in tests if (t := times[name]) is not None and t <= options.quick]
    if not tests:
        raise UsageError("the options leave no test to run")
    return frozenset(tests)


def _prepare_plugin(options: argparse.Namespace, llc: Path, scratch: Path) -> Plugin:
    original = None if options.no_plugin or options.stock_only else options.plugin
    if original and not original.is_file():
        raise UsageError(f"no plugin at {original}: build it, or name it with --plugin")
    # A copy, so that the plugin can be rebuilt during the run.
    library = Path(shutil.copy(original, scratch)) if original else None
    plugin = Plugin(
        library=library,
        library_digest=digest(library.read_bytes()) if library else "",
        flags=[flag for flag in options.llc_flags if flag != VERIFY],
        verifies=VERIFY in options.llc_flags,
        replacements=replacements_for(options.llc_flags),
        original_library=original,
    )
    empty_module = LlcCall(["-mtriple=amdgcn"], {}, {}, None, merges_stderr=False)
    output = plugin.apply(empty_module).run(llc, options.timeout)
    if output.status != 0:
        raise UsageError(f"llc refuses the plugin or its flags:\n{output.stderr.strip()}")
    return plugin


@contextmanager
def _claim_results_folder(out: Path, keep_results: bool) -> Iterator[None]:
    if out.is_dir() and any(out.iterdir()) and not results.results_file(out).exists():
        raise UsageError(f"{out} holds other files: name an empty or new folder with --out")
    out.mkdir(parents=True, exist_ok=True)
    with results.results_file(out).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another run is using {out}: name another with --out") from None
        if not keep_results:
            file.truncate(0)
            shutil.rmtree(results.outputs_folder(out), ignore_errors=True)
        yield


def _run_lit(settings: Settings, lit_arguments: list[str], scratch: Path) -> int:
    lit = settings.toolchain.find("lit")
    config = _LIT_CONFIG.format(package_parent=str(Path(__file__).resolve().parents[1]))
    (scratch / "lit.cfg.py").write_text(config)
    (scratch / "settings.pickle").write_bytes(pickle.dumps(settings))
    # Workers that are interrupted leave their files in the scratch folder, which goes as a whole.
    environment = {**os.environ, "TMPDIR": str(scratch)}
    return subprocess.run([lit, "--succinct", *lit_arguments, scratch], env=environment).returncode
