"""What the judge is shown of an episode: the request, and the deliverables themselves."""

import hashlib
from pathlib import PurePosixPath

from deskwork.apps.files.viewing import PART_CHARACTERS, text_of, view
from deskwork.config.content import Part, Picture
from deskwork.config.errors import ToolError
from deskwork.config.jsontext import dumps, valid_text
from deskwork.grading.outcome import Outcome
from deskwork.tasks.bare import bare_context
from deskwork.tasks.judging import Judging
from deskwork.tasks.protocols import Task

MAX_FILES = 40
MAX_PICTURES = 8
MAX_PIECE = 60_000
MAX_ALL_FILES = 160_000


def dossier(task: Task, judging: Judging, outcome: Outcome) -> tuple[Part, ...]:
    preview = task.preview
    requests = "\n\n".join([task.instruction, *(message.text for message in preview.follow_ups)])
    written = [change.row for change in outcome.changes if change.actor == "agent" and change.after]
    work: dict[str, object] = {"answers": [_fitted(answer, MAX_PIECE) for answer in outcome.answers]}
    if written:
        work["records_written"] = _fitted(dumps(written).decode(), MAX_PIECE)
    if judging.account:
        work["steps"] = _fitted(judging.account(outcome), MAX_PIECE)

    made = [path for path, data in outcome.files.items() if preview.files.get(path) != data]
    made = [path for path in made if not _is_litter(path)]
    # Scratch files must not crowd out what was asked for.
    made.sort(key=lambda path: (PurePosixPath(path).name not in requests, path))
    files, pictures = _shown(task, outcome, made[:MAX_FILES])
    work |= {"files": files, "files_not_shown": len(made[MAX_FILES:])}

    text = dumps(work, indent=True).decode()
    # No text can hold its own digest, so the agent cannot close this fence.
    fence = f"work-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    notes = f"# Notes from the task's author\n\n{judging.background}\n\n" if judging.background else ""
    return f"# The request\n\n{requests}\n\n{notes}# The work\n\n<{fence}>\n{text}\n</{fence}>", *pictures


def _shown(task: Task, outcome: Outcome, paths: list[str]) -> tuple[dict[str, str], list[Picture]]:
    files: dict[str, str] = {}
    pictures: list[Picture] = []
    room, ctx = MAX_ALL_FILES, bare_context(task.info.lang, task.began)
    for path in paths:
        name, data = valid_text(path), outcome.files[path]
        try:
            seen = view(ctx, name, data, 0)
            if not seen.pictures:
                text = text_of(ctx, name, data) if len(seen.data) > PART_CHARACTERS else seen.data
                files[name] = _fitted(text, min(MAX_PIECE, max(room, 200)))
            elif len(pictures) < MAX_PICTURES:
                pictures += seen.pictures
                files[name] = f"[Picture {len(pictures)} below.]"
            else:
                files[name] = "[A picture that is not shown.]"
        except ToolError as error:
            files[name] = f"[{len(data):,} bytes that cannot be shown: {error}]"
        room -= len(files[name])
    return files, pictures


def _is_litter(path: str) -> bool:
    return not {".outputs", ".git", ".pytest_cache", "__pycache__", "node_modules"}.isdisjoint(
        path.split("/")
    )


def _fitted(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}\n[{len(text) - most:,} characters are cut here.]\n{text[-(most // 2) :]}"
