"""Builds one copy of the plugin in which an environment variable chooses the term to drop."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from terms import Term, find_terms, with_switches

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SOURCES = ["passes/*/*.c", "core/rewrite/check-*.c", "core/rewrite/guards*.c"]


def must_run(*command: str | Path) -> str:
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode:
        sys.exit(f"{run.stdout}weaken: this failed: {' '.join(map(str, command))}")
    return run.stdout


def all_terms() -> list[Term]:
    """A term's number is its place in this list."""
    paths = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern))
    declarations = "".join(path.read_text() for path in [ROOT / "core/rewrite/edit.h", *paths])
    actions = set(re.findall(r"\bbool (?!read_)(\w+)\(struct edit", declarations))
    return [
        term
        for path in paths
        for term in find_terms(str(path.relative_to(ROOT)), path.read_text(), actions)
    ]


def copy_sources(folder: Path, terms: list[Term]) -> None:
    """Leaves a file alone that has not changed, so that the next build is incremental."""
    names = must_run("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0")
    wanted = {folder / name for name in names if (ROOT / name).is_file()}
    for copy in {path for path in folder.rglob("*") if path.is_file()} - wanted:
        copy.unlink()
    for copy in wanted:
        name = str(copy.relative_to(folder))
        content = (ROOT / name).read_bytes()
        if numbers := {term: number for number, term in enumerate(terms) if term.path == name}:
            source = with_switches((ROOT / name).read_text(), numbers)
            content = f'#include "tools/weaken/weaken.h"\n{source}'.encode()
        if not copy.is_file() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def build_plugin(folder: Path, terms: list[Term], settings: list[str], jobs: int) -> None:
    """Leaves libgcnpasses.so in `folder`."""
    copy_sources(folder / "source", terms)
    quick = ["CMAKE_BUILD_TYPE=Weakened", "CMAKE_C_FLAGS_WEAKENED=-O1", "GCN_LTO=OFF"]
    flags = [f"-D{setting}" for setting in [*quick, *settings]]
    must_run("cmake", "-S", folder / "source", "-B", folder / "plugin", *flags)
    must_run("cmake", "--build", folder / "plugin", "--target", "gcnpasses", f"-j{jobs}")
    shutil.copy(folder / "plugin/libgcnpasses.so", folder)
