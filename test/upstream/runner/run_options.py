"""The command line of `run`."""

import argparse
import os
from pathlib import Path

from . import results, toolchain
from .option_types import absolute_path, pattern, positive
from .plugin import VERIFY


def parse_options(arguments: list[str]) -> argparse.Namespace:
    """Also sets `lit_arguments`, and adds the flags that stand bare to `llc_flags`."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    own = [
        f"--llc-flag={word}" if word.startswith("-gcn-") or word == VERIFY else word
        for word in arguments[:split]
    ]
    options = _parser().parse_args(own)
    options.lit_arguments = arguments[split + 1 :]
    if options.workers:
        options.lit_arguments.append(f"--workers={options.workers}")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        usage=f"%(prog)s FOLDER [options] [-gcn-FLAG...] [{VERIFY}] [-- LIT_OPTION...]",
        description="Run LLVM's AMDGPU tests with the plugin and compare the code with stock's.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "folder",
        metavar="FOLDER",
        type=absolute_path,
        help="llvm/test/CodeGen/AMDGPU, or its archive's",
    )

    add = parser.add_argument_group("what to compare").add_argument
    plugin = toolchain.PROJECT_ROOT / "build" / "libgcnpasses.so"
    add("--plugin", type=absolute_path, default=plugin, metavar="FILE", help="default: %(default)s")
    add("--no-plugin", action="store_true", help="compare stock with stock plus the flags")
    add(
        "--tools",
        type=absolute_path,
        default=toolchain.default_folder(),
        metavar="DIR",
        help="LLVM's bin folder; default: %(default)s",
    )
    add(
        "--llc-flag",
        dest="llc_flags",
        action="append",
        default=[],
        metavar="FLAG",
        help="another flag for our llc, as --llc-flag=-FLAG",
    )

    add = parser.add_argument_group("which tests; a test must meet every choice").add_argument
    add("--sample", type=positive, default=1, metavar="N", help="a fixed 1 in N")
    add(
        "--naming",
        action="store_true",
        help="those with si-fold-operands or si-shrink-instructions in a RUN line",
    )
    add("--quick", type=float, metavar="SECONDS", help="those that cost stock at most this")
    add(
        "--rerun",
        action="store_true",
        help="those outside the first two classes in --out, whose other results are kept",
    )
    add("--filter", type=pattern, metavar="REGEX", help="those whose name matches, as in lit")
    add("--filter-out", type=pattern, metavar="REGEX", help="those whose name does not match")

    add = parser.add_argument_group("how to run").add_argument
    add(
        "--out",
        type=absolute_path,
        default=str(results.DEFAULT_FOLDER),
        metavar="DIR",
        help="the results folder; default: %(default)s",
    )
    cache_home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    add(
        "--cache",
        type=absolute_path,
        default=str(cache_home / "gcnpasses" / "upstream"),
        metavar="DIR",
        help="default: %(default)s",
    )
    add("-j", "--workers", type=positive, metavar="N", help="default: every core")
    add(
        "--timeout",
        type=positive,
        default=120,
        metavar="SECONDS",
        help="CPU time for each llc with the plugin; default: %(default)s",
    )
    add("--every-llc", action="store_true", help="load the plugin where none of its passes run too")
    add(
        "--exact-sizes",
        action="store_true",
        help="where the code differs, compile again and take the sizes from the object",
    )
    add(
        "--lazy-stock",
        action="store_true",
        help="leave out stock, and so the sizes, for tests that pass",
    )
    add("--stock-only", action="store_true", help="only fill the cache")
    return parser
