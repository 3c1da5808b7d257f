import codeop
import re
import sys
import time
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from deskwork.cli.printing import note, print_table
from deskwork.cli.selection import add_one_task
from deskwork.config.errors import ToolError
from deskwork.config.jsontext import valid_text
from deskwork.episode import Episode
from deskwork.harnesses.code import api_docs
from deskwork.harnesses.index import ToolIndex
from deskwork.packs.declared.recording import Recorder
from deskwork.sandbox import choose_backend
from deskwork.tasks.catalogue import one_task
from deskwork.tasks.workplace import RUN_CODE

HELP = r"""Type Python. The tools are apis.app.tool(name=value), and `apis` lists the apps.
/docs WORDS   the documentation of an app or a tool, or a search of it
/answer TEXT  answer the user; end a line with \ to go on in the next
/quit         leave and be graded, as Ctrl-D does"""
_LEAVE = ("/quit", "exit", "exit()", "quit", "quit()")
_SAME_STATEMENT = re.compile(r"$|[\s#]|(else|elif|except|finally)\b")


def configure(parser: ArgumentParser) -> None:
    add_one_task(parser)
    parser.add_argument("--all-apps", action="store_true", help="put every tool in the world in reach")
    parser.add_argument("--record", action="store_true", help="keep what you do as a task.toml's reference")
    parser.add_argument("--sandbox", default="auto", metavar="NAME", help="as for `run` (default: auto)")


def main(arguments: Namespace) -> int:
    sandbox = choose_backend(arguments.sandbox).name
    task = one_task(arguments.task, arguments.only)
    recorder = Recorder(task) if arguments.record else None
    with Episode(task, sandbox=sandbox, all_apps=arguments.all_apps) as episode:
        print(f"{episode.system_prompt}\n\nUser: {episode.instruction}\n")
        note(f"The workspace is {episode.workspace}, until you leave.\n{HELP}\n")
        started = time.monotonic()
        _play(episode)
        minutes, seconds = divmod(round(time.monotonic() - started), 60)
        outcome = episode.collect()
    verdict = task.grade(outcome)
    if recorder:
        for file in recorder.save(outcome):
            note(f"{file} was there already, and is kept.")
        note(f"Recorded in {recorder.path}.")
    print()
    rows = [("ok" if c.ok else "FAILED", c.kind, c.name, "" if c.ok else c.detail) for c in verdict.checks]
    print_table(["", "kind", "check", "detail"], rows, text_columns=4)
    ending = "Passed" if verdict.passed else "Not passed"
    print(f"\n{ending}, with a score of {verdict.score:.2f}, in {minutes} min {seconds} s.")
    return 0


def _play(episode: Episode) -> None:
    index = ToolIndex([tool for tool in episode.tools if tool.name not in RUN_CODE])
    for entry in _entries():
        command, text = [*entry.replace("\\\n", "\n").strip().split(maxsplit=1), "", ""][:2]
        try:
            if entry.strip() in _LEAVE:
                return
            if command == "/answer" and text:
                if (follow_up := episode.reply(text)) is None:
                    return
                print(f"\nUser{', in a new conversation' if episode.starts_afresh else ''}: {follow_up}\n")
            elif command == "/docs" and text:
                print(api_docs(index, text))
            elif command.startswith("/"):
                note(HELP)
            elif command and (output := episode.execute(entry)):
                print(output.removesuffix("\n"))
        except ToolError as error:
            print(error)
        except KeyboardInterrupt:
            note("\nInterrupted.")
        sys.stdout.flush()


def _entries() -> Iterator[str]:
    """Whole statements and commands. A block ends at a line that is not indented, or a typed empty one."""
    typed = sys.stdin.isatty()
    if typed:
        with suppress(ImportError):
            import_module("readline")  # It gives `input` editing and history.
    lines: list[str] = []
    while True:
        try:
            line = valid_text(input(("... " if lines else ">>> ") if typed else ""))
        except EOFError:
            yield "\n".join(lines)
            return
        except KeyboardInterrupt:
            if not typed:
                raise
            print()
            lines = []
            continue
        if _ends_block(lines, line):
            yield "\n".join(lines)
            lines = []
        lines.append(line)
        if not _unfinished(lines) and (typed or line.strip() or lines[0].startswith("/")):
            yield "\n".join(lines)
            lines = []


def _ends_block(lines: list[str], line: str) -> bool:
    in_code = bool(lines) and not lines[0].startswith("/")
    return in_code and not _SAME_STATEMENT.match(line) and not _unfinished([*lines, ""])


def _unfinished(lines: list[str]) -> bool:
    if lines[0].startswith("/"):
        return lines[-1].endswith("\\")
    # The sandbox reports whatever is wrong with the code.
    with suppress(SyntaxError, ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        return codeop.compile_command("\n".join(lines)) is None
    return False
