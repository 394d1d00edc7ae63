"""The `pathsweep` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command, and gives its exit status."""
    # Python's own handler would only note Ctrl-C, for after the command has finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["pathsweep", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
