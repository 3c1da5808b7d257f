"""A scenario arranged for one seed and language."""

import hashlib
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import orjson

from deskwork import grading
from deskwork.apps import APPS, base_world, mail, people
from deskwork.config.errors import AuthoringError
from deskwork.documents.threads import prepare_thread
from deskwork.grading.rubric import Rubric, may
from deskwork.grading.setting import Setting
from deskwork.language.codes import Lang
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.correspondence import messages_among
from deskwork.tasks.protocols import SKILLS, Provenance
from deskwork.tasks.scenario import Source
from deskwork.tasks.stage import Script, Stage
from deskwork.tasks.toolboxes import tools_for
from deskwork.world import App, Change, Draws, Table, Tool
from deskwork.world.base import with_apps
from deskwork.world.unattended import Unattended
from deskwork.world.world import State, World

_BUILDING = threading.RLock()
_PROMPT = Phrasebook(Path(__file__).with_name("prompt.toml"))


def _tables_of(apps: Iterable[App]) -> dict[str, Table]:
    return {table.name: table for app in apps for table in app.tables}


_TABLES = _tables_of(APPS.values())


@dataclass(frozen=True)
class Plan:
    task_id: str
    apps: Mapping[str, App]
    """The built-in ones, and those of its pack that it names."""
    state: State
    script: Script
    system_prompt: str
    tools: tuple[Tool, ...]
    rubric: Rubric
    setting: Setting
    provenance: Provenance


@lru_cache(maxsize=256)
def build_plan(source: Source, seed: int, lang: Lang) -> Plan:
    """One at a time: two threads that first import a package together can leave it half loaded."""
    prepare_thread()
    with _BUILDING:
        return _arranged(source, seed, lang)


@lru_cache(maxsize=16)  # For the rollouts of a group, which all ask at once.
def _arranged(source: Source, seed: int, lang: Lang) -> Plan:
    base, task_id = base_world(lang), source.task_id(seed, lang)
    apps = APPS | {app.name: app for app in source.own_apps} if source.own_apps else APPS
    tools = tools_for(source)
    tables = _TABLES | _tables_of(source.own_apps) if source.own_apps else _TABLES
    world = World(with_apps(base.state, source.own_apps), Unattended({tool.name: tool for tool in tools}))
    try:
        ctx = world.context()
        draws = Draws(source.suite, source.name, seed)
        stage = Stage(ctx, source.phrasebook(ctx.language), draws, seed, apps)
        with world.db.transaction() as planted:
            source.install_apps(ctx, task_id)
            rules = source.arrange(stage).rules
            mail.mark_old_as_read(ctx, stage.user.email)  # Or only what was planted would be unread.
        world.db.journal.clear()
        world.script(stage.script.cues)
        world.draws = stage.draws.stream("episode")
        state = world.snapshot()
        company = people.company_name(ctx)
        known = [*stage.cast.at_work, *people.circle(ctx, stage.user.email)]
    finally:
        world.close()

    script, language, cast = stage.script, ctx.language, stage.cast
    if not script.messages:
        raise AuthoringError(f"{source.name} never calls `stage.ask`.")
    rubric = Rubric(*rules, may("asks the people in the scenario", messages_among(cast.members)))
    system_prompt = _PROMPT(language)(
        "system",
        user=stage.user,
        company=company,
        now=ctx.now,
        zone=language.zone_name,
        currency=language.currency,
    )
    if any(path.startswith(f"{SKILLS}/") for path in script.files):
        system_prompt += "\n" + _PROMPT(language)("skills", folder=SKILLS)
    attached = {c.row["digest"]: c.row["data"] for c in planted if c.table == mail.contents.name}
    setting = Setting(
        language, ctx.today, stage.user.email, tables, script.files, cast.members, known, attached
    )
    digest = _digest(
        system_prompt, script.messages, script.notes, _rows(planted, tables), _schemas_digest(tools)
    )
    grader = f"{grading.REVISION}-{_digest(str(rubric))[:8]}"
    provenance = Provenance(base.version, digest, grader)
    return Plan(task_id, apps, state, script, system_prompt, tools, rubric, setting, provenance)


@cache
def _schemas_digest(tools: tuple[Tool, ...]) -> str:
    return _digest([(tool.name, tool.description, tool.parameters) for tool in tools])


def _rows(planted: list[Change], tables: Mapping[str, Table]) -> list[Any]:
    return [
        (change.table, change.after and tables[change.table].stable(change.after), change.before is None)
        for change in planted
        if "BLOB" not in tables[change.table].columns
    ]


def _digest(*parts: object) -> str:
    return hashlib.blake2b(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS), digest_size=8).hexdigest()
