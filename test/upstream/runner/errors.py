"""Turns bad input into a message and an exit status instead of a traceback."""

import signal
import sys
from collections.abc import Callable
from typing import NoReturn


class UsageError(Exception):
    """The command cannot work with what it was given."""


def exit_with(command: Callable[[list[str]], int]) -> NoReturn:
    """Runs a command on the program's arguments."""
    # A reader such as `head` may close the pipe early.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        sys.exit(command(sys.argv[1:]))
    except (UsageError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
