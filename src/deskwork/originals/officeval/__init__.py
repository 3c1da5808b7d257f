"""OmegaUse-OfficeVal: a JSON file for each task and language, and a verifier that reads a folder."""

from collections.abc import Sequence

from deskwork.config.errors import UsageError
from deskwork.language.codes import Lang
from deskwork.originals.officeval.task import FOLDERS, OfficeTask
from deskwork.originals.officeval.verifiers import Verifiers
from deskwork.tasks.origins import Origin


def load(origin: Origin, seeds: Sequence[int], langs: Sequence[Lang]) -> list[OfficeTask]:
    if not (spoken := [lang for lang in langs if lang in FOLDERS]):
        raise UsageError(f"OfficeVal's tasks are in {' and '.join(FOLDERS)}. Choose one with --lang.")
    verifiers = Verifiers(origin)
    files = [(path, lang) for lang in spoken for path in origin.path.glob(f"{FOLDERS[lang][0]}/*.json")]
    if not files:
        raise UsageError(f"{origin.path} is no copy of OfficeVal: it has no {FOLDERS[spoken[0]][0]}/*.json.")
    files.sort(key=lambda each: each[0].name)
    return [
        OfficeTask(origin, path, lang, verifiers) for path, lang in files if not path.name.startswith(".")
    ]
