"""The command line: a module per command, each with `configure(parser)` and `main(arguments)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from deskwork.config.errors import DeskworkError, UsageError, did_you_mean
from deskwork.config.release import __version__

COMMANDS = {
    "demo": "run the scripted baselines on the smoke tasks, offline",
    "run": "run models and harnesses on tasks; the same command again resumes",
    "report": "print the results of runs, or write them as a site",
    "compare": "say whether the differences between cells or runs are real",
    "tasks": "list tasks",
    "show": "print a task's prompt, request, files and tools, or why a run's episodes failed",
    "tools": "print the tools' documentation",
    "play": "try a task yourself at a Python prompt, timed and graded",
    "serve": "offer episodes over REST and MCP, to any agent",
    "mcp": "offer a served episode's tools as MCP over stdio",
    "regrade": "grade a run's saved outcomes again",
    "export": "write a run as training conversations, or as a flat table",
    "handout": "write file tasks as folders, for a person or a GUI agent",
    "grade": "grade a folder or ZIP of handed-out work, as a run",
    "audit": "try to fool each task's grader",
    "new": "write a pack, or a task, scenario or app in one, as a working start",
    "inspect": "print what the graders see in a document",
    "doctor": "check the sandbox, the cache, model endpoints and outside harnesses",
}
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except DeskworkError as error:
        print(f"deskwork: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] in ("-h", "--help"):
        print(
            "usage: deskwork COMMAND [options]\n\nA benchmark for LLM agents that do desk work.\n\ncommands:"
        )
        print("\n".join(f"  {name:9} {summary}" for name, summary in COMMANDS.items()))
        print("\n`deskwork COMMAND --help` lists a command's options, and `deskwork --version` the release.")
        return 0
    name, *rest = argv
    if name == "--version":
        print(f"deskwork {__version__}")
        return 0
    if name not in COMMANDS:
        raise UsageError(
            f"There is no command {name!r}.{did_you_mean(name, COMMANDS)} See `deskwork --help`."
        )
    if sys.platform == "win32":
        raise UsageError("Deskwork runs on Linux and macOS. On Windows, use WSL 2.")
    # Only the chosen command is imported, so that help is quick.
    command = import_module(f"{__name__}.{name}")
    parser = _Parser(prog=f"deskwork {name}", description=COMMANDS[name], allow_abbrev=False)
    command.configure(parser)
    return int(command.main(parser.parse_intermixed_args(rest)))
