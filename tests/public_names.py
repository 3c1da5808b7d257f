"""What docs/api.md promises, read from the code. Run it to add the new names to those that are released."""

import inspect
import re
from pathlib import Path

from pydantic import BaseModel

import deskwork
from deskwork import authoring
from deskwork.grading.records import Addition
from deskwork.grading.work import Work
from deskwork.language.locales import Language
from deskwork.language.phrases import Words
from deskwork.tasks.cast import Cast
from deskwork.tasks.hidden_tests import Trial
from deskwork.tasks.solver import Blanks
from deskwork.tasks.trajectory import Trajectory
from deskwork.world import Query
from deskwork.world.database import Database

DOCS = Path(__file__).parents[1] / "docs"
RELEASED = Path(__file__).with_suffix(".txt")
MODULES = {"deskwork": deskwork, "authoring": authoring, "build": authoring.build}
HANDED_OUT = {
    "stage.cast": Cast, "stage.words": Words, "ctx.language": Language, "ctx.db": Database,
    "table.where()": Query, "blanks": Blanks, "tests.run()": Trial, "added()": Addition, "work": Work,
    "desk.trajectory": Trajectory,
}  # fmt: skip


def _rows(header):
    """The cells of one of the tables in docs/api.md."""
    table = (DOCS / "api.md").read_text(encoding="utf-8").split(f"| {header} |")[1].split("\n\n")[0]
    return [line.split("|")[1:-1] for line in table.splitlines()[2:]]


def _spans(cell):
    return re.findall("`(.*?)`", cell)


CLASSES = {
    getattr(deskwork, name, None) or getattr(authoring, name): (
        re.findall(r"\((.*)\)", page)[0],
        _spans(kept),
    )
    for names, page, kept in _rows("class")
    for name in _spans(names)
}
"""Each with its page and its internal members."""


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("deskwork")]
    declared = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    assigned = re.findall(r"self\.(\w+)(?:: [^=\n]+)? = ", "".join(map(inspect.getsource, own)))
    pydantics = dir(BaseModel) if issubclass(cls, BaseModel) else ()
    return {name for name in (*declared, *assigned) if name[0] != "_" and name not in pydantics}


def internal(cls):
    """A base's members stay internal. Its constructor may be replaced."""
    bases = (CLASSES[base][1] for base in cls.__mro__[1:] if base in CLASSES)
    return {*CLASSES[cls][1], *(name for names in bases for name in names if name != "__init__")}


def _with_arguments(path, thing, hidden=()):
    yield path
    if inspect.isfunction(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception | dict)):
        for name, parameter in inspect.signature(thing).parameters.items():
            is_named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            if is_named and name not in ("self", *hidden) and "__init__" not in hidden:
                yield f"{path} {name}"


def _named():
    for home, module in MODULES.items():
        for name in module.__all__:
            thing, path = getattr(module, name), f"{home}.{name}"
            hidden = internal(thing) if inspect.isclass(thing) and thing in CLASSES else ()
            yield from _with_arguments(path, thing, hidden)
            if inspect.isclass(thing):
                shown = members(thing) - hidden if thing in CLASSES else members(thing) & {"render"}
                for member in shown.difference(*(members(b) for b in thing.__mro__[1:] if b in CLASSES)):
                    kept = re.findall(rf"\b{member}\((\w+)\)", " ".join(hidden))
                    yield from _with_arguments(f"{path}.{member}", getattr(thing, member, None), kept)
    for reached, names in _rows("object"):
        (path,) = _spans(reached)
        for member in {*_spans(names)} & {*members(HANDED_OUT[path]), "__call__"}:
            yield from _with_arguments(f"{path}.{member}", getattr(HANDED_OUT[path], member, None))


def current():
    """Each name alone, and with each argument that can be given by name."""
    return set(_named())


def released():
    lines = [line.split() for line in RELEASED.read_text(encoding="utf-8").splitlines()]
    return {f"{name} {argument}".strip() for name, *arguments in lines for argument in ("", *arguments)}


if __name__ == "__main__":
    RELEASED.touch()
    arguments = {}
    for name, *argument in sorted(map(str.split, current() | released())):
        arguments.setdefault(name, []).extend(argument)
    RELEASED.write_text("".join(f"{' '.join([name, *own])}\n" for name, own in arguments.items()), "utf-8")
