"""Finds the tests in the folder that the user names."""

import fcntl
import subprocess
import tempfile
from pathlib import Path

from .cache import digest
from .errors import UsageError
from .selection import all_tests

_PATH_IN_CHECKOUT = Path("llvm/test/CodeGen/AMDGPU")


def locate(folder: Path, cache_folder: Path) -> Path:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    archives = sorted(folder.glob("*.tar*"))
    if len(archives) > 1:
        raise UsageError(f"{folder} holds {len(archives)} archives: keep only that of the tests")
    root = _unpack(archives[0], cache_folder / "suites") if archives else folder
    suite = root / _PATH_IN_CHECKOUT if (root / _PATH_IN_CHECKOUT).is_dir() else root
    if not all_tests(suite):
        raise UsageError(f"{folder} holds no tests and no archive of {_PATH_IN_CHECKOUT}")
    return suite


def _unpack(archive: Path, parent: Path) -> Path:
    unpacked = parent / digest(archive.read_bytes())[:16]
    if unpacked.is_dir():
        return unpacked
    parent.mkdir(parents=True, exist_ok=True)
    with (parent / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=parent) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Another run may have unpacked it while this one waited.
        if not unpacked.is_dir():
            partial = Path(scratch, "suite")
            partial.mkdir()
            tar = subprocess.run(["tar", "-xf", archive, "-C", partial], stderr=subprocess.PIPE)
            if tar.returncode != 0:
                raise UsageError(f"cannot unpack {archive}: {tar.stderr.decode().strip()}")
            partial.rename(unpacked)
    return unpacked
