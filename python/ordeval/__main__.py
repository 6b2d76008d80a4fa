"""The `ordeval` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the command in a process that behaves as its own binary's would."""
    # Python's handler would hold Ctrl-C back until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A file that took the number of a closed stream would get that stream's output.
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            os.open(os.devnull, os.O_RDWR)
    return _native.run_command(["ordeval", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
