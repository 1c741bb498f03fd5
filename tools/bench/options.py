"""The options and inputs that the benchmarks share."""

import argparse
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LLVM_MAJOR = (ROOT / "llvm-version.txt").read_text().strip()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_tool_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--llc", default=f"llc-{LLVM_MAJOR}")
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/libgcnpasses.so")
    parser.add_argument("-j", "--jobs", type=positive, default=2)


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=positive, default=1, metavar="N", help="every Nth module")


def modules(args: argparse.Namespace) -> list[Path]:
    found = sorted(path for path in args.folder.rglob("*") if path.suffix in (".bc", ".ll"))
    if not found:
        sys.exit(f"no .bc or .ll file in {args.folder}")
    return found[:: args.every]
