"""Ends a run on hang.ll (see faulty-llc) by timeout and by signals, and looks for leftovers."""

import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import time

PIDS = pathlib.Path("hang.pids")


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    sys.exit("gave up waiting")


def is_running(pid):
    try:
        return ") Z " not in pathlib.Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def check(flags, signal_number, exit_code):
    PIDS.write_text("")
    files = set(os.listdir())
    with tempfile.TemporaryDirectory() as temporary:
        run = subprocess.Popen(sys.argv[1:] + flags, env={**os.environ, "TMPDIR": temporary})
        if signal_number:
            wait_until(PIDS.read_text)
            run.send_signal(signal_number)
        assert run.wait() == exit_code, run.returncode
        wait_until(lambda: not any(map(is_running, PIDS.read_text().split())))
        assert os.listdir(temporary) == [] and set(os.listdir()) == files


check(["--timeout", "1.5"], None, 3)
for number in signal.SIGINT, signal.SIGTERM:
    check(["--json", "unfinished.json", "--html", "unfinished.html"], number, -number)
