import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from deskwork.cli.printing import note
from deskwork.config.errors import UsageError
from deskwork.language.codes import LANGS
from deskwork.packs.pack import MANIFEST
from deskwork.packs.starting import drafted, language_of, starter, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=["pack", "task", "scenario", "app"])
    parser.add_argument("name", metavar="NAME", help="for a pack, its folder")
    parser.add_argument(
        "--pack",
        type=Path,
        metavar="DIR",
        help="the pack to add to (default: this folder, or ./NAME if no pack is in it)",
    )
    parser.add_argument(
        "--from",
        dest="example",
        nargs=2,
        type=Path,
        metavar=("INPUTS", "EXPECTED"),
        help="draft a task's checks from these folders or files",
    )
    parser.add_argument(
        "--lang", choices=LANGS, help="of a new pack or a drafted task (default: the pack's, or en)"
    )


def main(arguments: Namespace) -> int:
    kind, name = arguments.kind, arguments.name
    if arguments.example and kind != "task":
        raise UsageError("--from drafts a task: write `deskwork new task NAME --from INPUTS EXPECTED`.")
    if kind == "pack":
        folder, kind, name = arguments.pack or Path(name), "task", "example"
        if (folder / MANIFEST).exists():
            raise UsageError(f"{folder} is a pack already.")
    else:
        folder = arguments.pack or _pack_for(name)
    lang = arguments.lang or language_of(folder)
    files, unchecked = (
        drafted(name, arguments.example[0], arguments.example[1], lang)
        if arguments.example
        else (starter(kind, name), [])
    )
    print(*write(folder, files, lang), sep="\n")
    for path in unchecked:
        note(f"No check was drafted for {path}: graders read Office, PDF, CSV and text files.")
    first = "Write the request in its task.toml, then try it" if arguments.example else "Try it"
    note(f"{first}: deskwork audit {shlex.quote(f'pack:{folder}')}")
    return 0


def _pack_for(name: str) -> Path:
    if Path(MANIFEST).exists():
        return Path()
    if below := sorted(path.parent for path in Path().glob(f"*/{MANIFEST}")):
        raise UsageError(
            f"This folder is no pack. Add --pack {shlex.quote(str(below[0]))}, or --pack with a new folder."
        )
    return Path(name)
