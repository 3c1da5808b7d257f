"""Writing a handout: a folder for each task, with its request and its inputs."""

from collections.abc import Sequence
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.runs.handout.layout import ANSWER, CONTENTS, REQUEST, Contents, Handed, by_folder, sorted_out
from deskwork.runs.readiness import MAX_NAMED, by_reason
from deskwork.tasks.folders import remove_tree
from deskwork.tasks.protocols import WORKSPACE, Task

_HOW = {
    "en": "The workspace is this folder. Use any programs, and save your work here under the names that the "
    f"request gives. If it asks for a reply, write that in {ANSWER}. The instructions for an agent follow, "
    "as background: there is nobody to write to or to ask.",
    "ru": "Рабочая папка — та, где лежит этот файл. Пользуйтесь любыми программами и сохраняйте результат "
    f"здесь под именами из просьбы. Если нужен ответ, запишите его в {ANSWER}. Ниже для справки приведена "
    "инструкция для агента; написать кому-либо или переспросить нельзя.",
    "zh": "工作区就是本文件夹。可以使用任何软件，请按请求中的文件名把成果保存在这里。"
    f"如需答复，请写入 {ANSWER}。以下是给智能体的说明，仅供了解背景：你无法联系或询问任何人。",
}


def hand_out(tasks: Sequence[Task], out: Path) -> dict[str, list[str]]:
    """Returns the tasks that were left out, with the reasons."""
    fit, unfit = sorted_out(tasks)
    if not fit:
        raise UsageError(f"None of the selected tasks can be handed out.\n{by_reason(unfit, MAX_NAMED)}")
    folders = by_folder(fit)
    try:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise UsageError(f"{out} is not empty, and may hold someone's work. Choose another --out.")
        try:
            handed = [_write(task, out / name) for name, task in folders.items()]
            (out / CONTENTS).write_bytes(dumps(Contents(tasks=handed).model_dump(), indent=True) + b"\n")
        except BaseException:
            for folder in filter(Path.is_dir, (out / name for name in folders)):
                remove_tree(folder)
            raise
    except OSError as error:
        raise UsageError(f"Cannot write to {out}: {error.strerror}.") from error
    return unfit


def _write(task: Task, folder: Path) -> Handed:
    request = f"{task.instruction}\n\n----\n\n{_HOW[task.info.lang]}\n\n{task.system_prompt.strip()}\n"
    for path, data in {**task.preview.files, REQUEST: request.replace(WORKSPACE, ".").encode()}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return Handed(id=task.id, folder=folder.name, world=task.provenance.world, digest=task.provenance.digest)
