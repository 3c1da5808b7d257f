"""The two ways in which reading fails: the file's fault, and ours."""

from deskwork.config.errors import DeskworkError

#: What malformed content provokes in a parser. A failed import or a lack of memory is not the file's fault.
DAMAGE = (ValueError, LookupError, ArithmeticError, SyntaxError, RecursionError, TypeError)


class Unreadable(DeskworkError):
    """The file cannot be read. The message starts with its name and says why."""


class WorkerFailure(DeskworkError):
    """The process that runs native code failed for a reason that is not the file's."""


class Flaw(Exception):
    """Raised by readers, which do not know the file's name: the rest of the sentence that starts with it."""
