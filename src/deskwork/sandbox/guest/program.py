"""Becomes an outside program. Its arguments are FILE_BYTES COMMAND..."""

import os
import signal
import sys

from .limits import lower_limits


def main() -> None:
    file_bytes, *command = sys.argv[1:]
    # Node and Bun reserve far more memory than they use, so only the keeper limits theirs.
    lower_limits(int(file_bytes))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that.
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]} cannot run in the sandbox: {error.strerror}")
