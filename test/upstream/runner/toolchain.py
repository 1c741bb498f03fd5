"""Finds LLVM's tools and tells one build of llc from another."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .cache import digest
from .errors import UsageError

PROJECT_ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Toolchain:
    folder: Path
    identity: str
    has_assertions: bool

    @property
    def llc(self) -> Path:
        return self.folder / "llc"

    @property
    def search_path(self) -> str:
        """Some distributions keep FileCheck and `not` apart from the other tools."""
        folders = [self.folder, self.folder.parent / "libexec" / "llvm"]
        return os.pathsep.join([*map(str, folders), *os.get_exec_path()])

    def find(self, tool: str) -> str:
        path = shutil.which(tool, path=self.search_path)
        if path is None:
            raise UsageError(f"no {tool} in {self.folder} or on PATH")
        return path


def default_folder() -> Path:
    """Where Debian installs the release that the project is pinned to."""
    major = (PROJECT_ROOT / "llvm-version.txt").read_text().strip().split(".")[0]
    return Path(f"/usr/lib/llvm-{major}/bin")


def inspect(folder: Path) -> Toolchain:
    llc = folder / "llc"
    if not llc.is_file():
        raise UsageError(f"no llc in {folder}: name LLVM's bin folder with --tools")
    version = subprocess.run([llc, "--version"], capture_output=True, text=True, check=True).stdout
    # The backend may live in shared libraries, which are too large to hash on every run.
    libraries = {path.resolve() for path in llc.resolve().parents[1].glob("lib/libLLVM*.so*")}
    stamps = sorted((path.name, path.stat().st_size, path.stat().st_mtime) for path in libraries)
    identity = digest(llc.read_bytes() + repr(stamps).encode())
    toolchain = Toolchain(folder, identity, "with assertions" in version)
    # A missing tool would otherwise show as a failure of every test.
    for tool in ("FileCheck", "not", "llvm-nm"):
        toolchain.find(tool)
    return toolchain
