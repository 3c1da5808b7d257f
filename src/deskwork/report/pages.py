"""Writing pages and files into a site's folder. No name in a run decides where anything is written."""

import hashlib
import re
import shutil
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePosixPath

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined

from deskwork.analysis.diagnosis import CAUSES
from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.config.release import __version__
from deskwork.report import figures

MAX_CHARACTERS = 6000

_MARKER = ".deskwork-site"
_FOLDERS = ("episodes", "failures", "scenarios", "files")
_PAGES = ("index.html", "tasks.html", "pair.html")
_ASSETS = ("base.css", "overview.css", "episode.css", "site.js")
_SAFE_TO_OPEN = (".xlsx", ".docx", ".pptx", ".pdf", ".png", ".jpg", ".jpeg", ".zip", ".txt")


class Pages:
    def __init__(self, folder: Path, title: str, scores_only: bool) -> None:
        self.folder = folder
        self._common = {"title": title, "scores_only": scores_only}

    def start(self) -> None:
        """Clears an earlier site, so that a scores-only one keeps none of its episodes."""
        folder = self.folder
        if folder.exists() and not (folder / _MARKER).is_file() and any(folder.iterdir()):
            raise UsageError(f"{folder} is neither an earlier site nor empty. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for path in (folder / name for name in (*_FOLDERS, *_PAGES, *_ASSETS, _MARKER)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        (folder / _MARKER).touch()
        for name in _ASSETS:
            (folder / name).write_bytes(files(__package__).joinpath("assets", name).read_bytes())

    def write(self, path: str, template: str, **values: object) -> None:
        page = (
            _templates().get_template(template).render(root="../" * path.count("/"), **self._common, **values)
        )
        self._put(path, page.encode(errors="replace"))

    def keep(self, name: str, data: bytes) -> str:
        """Copies in a file, and gives its address. What a browser or spreadsheet would run becomes text."""
        name = re.sub(r"[^\w.-]+", "_", PurePosixPath(name).name)[-60:].lstrip(".")
        name += "" if PurePosixPath(name).suffix.lower() in _SAFE_TO_OPEN else ".txt"
        path = f"files/{hashlib.sha256(data).hexdigest()[:16]}-{name}"
        if not (self.folder / path).exists():
            self._put(path, data)
        return path

    def _put(self, path: str, data: bytes) -> None:
        (self.folder / path).parent.mkdir(exist_ok=True)
        (self.folder / path).write_bytes(data)


def page_id(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("deskwork.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"version": __version__, "CAUSES": CAUSES, "page_id": page_id}
    environment.filters |= {
        "chance": figures.chance,
        "clipped": _clipped,
        "color": lambda value: f"#{value}" if re.fullmatch(r"[0-9A-Fa-f]{6}", str(value)) else "",
        "compact": figures.compact,
        "laid_out": _laid_out,
        "money": figures.money,
        "plain": lambda value: value if isinstance(value, str) else dumps(value).decode(),
        "points": figures.points,
        "rate": figures.percent,
        "span": figures.span,
    }
    return environment


def _clipped(text: str, most: int = MAX_CHARACTERS) -> str:
    return (
        text
        if len(text) <= most
        else f"{text[:most]}\n… {len(text) - most:,} more characters in the run folder"
    )


def _laid_out(text: str) -> str:
    """Indented, if it is JSON."""
    try:
        return dumps(orjson.loads(text), indent=True).decode() if text.startswith(("{", "[")) else text
    except orjson.JSONDecodeError:
        return text
