import asyncio
import gc
import secrets
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from uvicorn.loops.auto import auto_loop_factory
from yarl import URL

from deskwork.cli.selection import add_only
from deskwork.config.errors import UsageError
from deskwork.config.settings import load_settings
from deskwork.runs.folder import RunFolder
from deskwork.runs.readiness import refuse_faults
from deskwork.runs.served import ServedRun
from deskwork.sandbox import choose_backend
from deskwork.server.app import serve
from deskwork.server.listening import listen
from deskwork.server.registry import Registry
from deskwork.tasks.catalogue import list_tasks
from deskwork.tasks.finder import Finder
from deskwork.tasks.limits import checked_rate
from deskwork.tasks.origins import parse_origin
from deskwork.tasks.protocols import Confinement

_DEFAULT = "(default: %(default)s)"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "origins", nargs="*", metavar="KIND:PATH", help="other people's tasks, to offer as well"
    )
    add_only(parser)
    parser.add_argument("--host", default="127.0.0.1", help=f"the address to listen on {_DEFAULT}")
    parser.add_argument("--port", type=int, default=8765, help=f"0 takes any free one {_DEFAULT}")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name that clients reach it by"
    )
    parser.add_argument("--sandbox", default="auto", metavar="NAME", help=f"as for `run` {_DEFAULT}")
    parser.add_argument("--faults", type=float, default=0, metavar="RATE", help=f"as for `run` {_DEFAULT}")
    parser.add_argument(
        "--max-episodes", type=int, default=1000, metavar="N", help=f"live at once {_DEFAULT}"
    )
    parser.add_argument(
        "--idle-timeout",
        type=float,
        default=3600,
        metavar="SECONDS",
        help=f"free an episode that has had no request for so long {_DEFAULT}",
    )
    recording = parser.add_argument_group("recording")
    recording.add_argument(
        "--out", type=Path, metavar="DIR", help="add each graded episode to this run folder"
    )
    recording.add_argument("--model", default="unnamed", metavar="NAME", help=f"a label {_DEFAULT}")
    recording.add_argument("--harness", default="served", metavar="NAME", help=f"a label {_DEFAULT}")


def main(arguments: Namespace) -> int:
    if not (arguments.max_episodes > 0 and arguments.idle_timeout > 0):
        raise UsageError("--max-episodes and --idle-timeout must be above 0.")
    if not (arguments.host and arguments.model and arguments.harness):
        raise UsageError("--host, --model and --harness cannot be empty.")
    sandbox = choose_backend(arguments.sandbox).name
    confinement = Confinement(sandbox, faults=checked_rate(arguments.faults))
    finder = Finder(map(parse_origin, arguments.origins), arguments.only)
    if confinement.faults:
        refuse_faults(list_tasks(*arguments.origins, only=arguments.only) if arguments.origins else [])
    given_token = load_settings(Path.cwd()).environ.get("DESKWORK_TOKEN", "").strip()
    token = given_token or secrets.token_hex(16)
    with ExitStack() as held:
        listener = held.enter_context(listen(arguments.host, arguments.port))
        record = None
        if arguments.out:
            folder = held.enter_context(RunFolder(arguments.out))
            record = ServedRun(
                folder, arguments.model, arguments.harness, confinement, arguments.origins
            ).record
            confinement = replace(confinement, hidden=(arguments.out.resolve(),))

        def announce() -> None:
            address = URL.build(scheme="http", host=arguments.host, port=listener.getsockname()[1])
            print(f"Serving at {address}" + ("" if given_token else f"\nDESKWORK_TOKEN={token}"), flush=True)

        registry = Registry(confinement, record, arguments.max_episodes, arguments.idle_timeout, finder)
        # At the default, short-lived requests make the collector walk all live episodes again and again.
        gc.set_threshold(50_000)
        loop = held.enter_context(asyncio.Runner(loop_factory=auto_loop_factory()))
        loop.run(serve(listener, registry, token, [arguments.host, *arguments.allow_host], announce))
    return 0
