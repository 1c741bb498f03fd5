"""Runs a command on a pipe and on a terminal. Only the terminal may get colour and progress."""

import os
import pty
import subprocess
import sys

piped = subprocess.check_output(sys.argv[1:], stderr=subprocess.STDOUT)
assert b"\x1b" not in piped and b"\r" not in piped, piped

os.environ["TERM"] = "xterm"
shown = bytearray()


def keep(descriptor):
    data = os.read(descriptor, 4096)
    shown.extend(data)
    return data


assert pty.spawn(sys.argv[1:], keep) == 0
assert b"\x1b[31m" in shown and b"\r[" in shown, shown
