"""Writing a working start: a pack, or a task, scenario or app in one."""

import re
from collections.abc import Mapping
from pathlib import Path

import tomli_w

from deskwork.apps import APPS
from deskwork.config.errors import UsageError
from deskwork.documents import kind_of
from deskwork.language.codes import Lang
from deskwork.packs.declared.drafting import Draft
from deskwork.packs.declared.entries import EXPECTED, INPUTS, TASK_FILE
from deskwork.packs.declared.folders import files_under
from deskwork.packs.declared.writing import lines_of
from deskwork.packs.pack import FORMAT, MANIFEST, NAME, NAMED_SO, Pack
from deskwork.tasks.catalogue import reserved_names

Files = Mapping[str, bytes]
"""By path inside the pack."""

_STARTERS = Path(__file__).with_name("starters")
_APP_FOR = {"xlsx": "excel", "docx": "word", "pptx": "slides", "pdf": "pdf"}
_DRAFTED = "# The checks are a draft. Write the request, and see that it asks for all that they check.\n"


def starter(kind: str, name: str) -> Files:
    _check_name(name)
    if kind == "app" and (name in APPS or not re.fullmatch("[a-z]{1,24}", name)):
        raise UsageError(
            f"An app's name is up to 24 small Latin letters, and not that of a built-in app: {name}."
        )

    def named(text: str) -> str:
        return text.replace("NAME", name).replace("MODULE", name.replace("-", "_"))

    files = files_under(_STARTERS / kind).items()
    return {named(path.removesuffix(".txt")): named(data.decode()).encode() for path, data in files}


def drafted(name: str, inputs: Path, expected: Path, lang: Lang) -> tuple[Files, list[str]]:
    """A task's files, and the names of those that no check could be drafted for."""
    _check_name(name)
    given, wanted = _file_or_folder(inputs), _file_or_folder(expected)
    draft = Draft(given, wanted, lang)
    if not any("kind" not in check for check in draft.checks):
        raise UsageError(
            f"{expected} holds no Office, PDF, CSV or text file that shows a difference from {inputs}."
        )
    outputs = {path: data for path, data in wanted.items() if data != given.get(path)}
    task = {
        "request": "",
        "apps": sorted({_APP_FOR[kind] for path in {*given, *wanted} if (kind := kind_of(path)) in _APP_FOR}),
        "language": lang,
        "minutes": 30,
        "price_usd": 15,
    }
    tables = (f"{draft.comment_on(check)}[[checks]]\n{lines_of(check)}" for check in draft.checks)
    text = "\n".join([_DRAFTED + tomli_w.dumps(task), *tables, tomli_w.dumps({"free": draft.free})])
    files = {TASK_FILE: text.encode()}
    for folder, contents in {INPUTS: given, EXPECTED: outputs}.items():
        files |= {f"{folder}/{path}": data for path, data in contents.items()}
    return {f"tasks/{name}/{path}": data for path, data in files.items()}, draft.unchecked


def language_of(folder: Path) -> Lang:
    return Pack.at(folder).manifest.languages[0] if (folder / MANIFEST).exists() else "en"


def write(folder: Path, files: Files, lang: Lang) -> list[Path]:
    """Makes the folder a pack if it is none. Nothing is written if anything would be replaced."""
    if not (folder / MANIFEST).exists():
        name = re.sub("[^a-z0-9]+", "-", folder.resolve().name.lower()).strip("-")
        usable = name if NAME.fullmatch(name) and name not in reserved_names() else "my-pack"
        files = {
            MANIFEST: f'format = {FORMAT}\nname = "{usable}"\nlanguages = ["{lang}"]\n'.encode(),
            **files,
        }
    for path in files:
        place = folder.joinpath(*path.split("/")[:2])
        if place.exists():
            raise UsageError(f"{place} exists. Choose another name.")
    try:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from None
    return [folder / path for path in files]


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise UsageError(f"A name is {NAMED_SO}, and not {name!r}.")


def _file_or_folder(path: Path) -> Files:
    if not path.exists():
        raise UsageError(f"There is no {path}.")
    return files_under(path) if path.is_dir() else {path.name: path.read_bytes()}
