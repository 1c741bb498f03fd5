"""Reads the size of each function from an object file."""

import subprocess

from .llc_call import Output
from .toolchain import Toolchain


def symbol_sizes(output: Output, toolchain: Toolchain) -> dict[str, int]:
    command = [toolchain.find("llvm-nm"), "--format=posix", "--defined-only", "-"]
    object_file = output.code.encode("latin-1")
    symbols = subprocess.run(command, input=object_file, capture_output=True, check=True)
    rows = (line.rsplit(" ", 3) for line in symbols.stdout.decode(errors="replace").splitlines())
    return {name: int(size, 16) for name, _kind, _address, size in rows}
