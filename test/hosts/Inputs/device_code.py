"""Prints the marks, then the functions by name, of the amdgcn code in the file on stdin."""

import re
import subprocess
import sys

AMDGCN_ELF = re.compile(rb"\x7fELF.{14}\xe0\x00", re.DOTALL)

data = sys.stdin.buffer.read()
for found in AMDGCN_ELF.finditer(data):
    code = data[found.start() :]
    comment = subprocess.check_output(["llvm-readelf", "-p", ".comment", "-"], input=code).decode()
    listing = subprocess.check_output(["llvm-objdump", "-d", "--no-leading-addr", "-"], input=code)
    print(*re.findall("gcnpasses .*", comment), sep="\n")
    print(*sorted(re.findall(r"^<\w+>:\n(?:\t.*\n)+", listing.decode(), re.MULTILINE)), sep="\n")
