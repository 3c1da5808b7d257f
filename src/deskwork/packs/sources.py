"""The scenarios of a pack: those in Python, and those declared in TOML."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from deskwork.config.errors import AuthoringError
from deskwork.config.toml_files import read_toml, validated
from deskwork.config.user_code import reported
from deskwork.language.codes import Lang
from deskwork.packs.declared.entries import DEFAULT_LABELS, TASK_FILE, TaskEntry
from deskwork.packs.pack import NAME, NAMED_SO, Pack, is_litter
from deskwork.tasks.info import Labels
from deskwork.tasks.origins import Origin
from deskwork.tasks.scenario import Card, Scenario, Source

if TYPE_CHECKING:
    from deskwork.grading.rubric import Rubric
    from deskwork.tasks.plan import Plan
    from deskwork.tasks.protocols import Confinement
    from deskwork.tasks.simulation import Simulation
    from deskwork.tasks.stage import Stage
    from deskwork.world import App, Context


_SCENARIO = re.compile(rb"^class \w+\((?:\w+\.)*Scenario\):", re.MULTILINE)


class PackCard(Card):
    languages: list[Lang] | None = None
    value_basis: str = "author-estimated"
    labels: Labels = DEFAULT_LABELS


@dataclass(frozen=True, kw_only=True)
class PackSource(Source):
    pack: Pack

    @property
    def languages(self) -> list[Lang]:
        return self.card.languages or self.pack.manifest.languages

    @cached_property
    def card(self) -> PackCard:
        return validated(PackCard, read_toml(self.path), self.path)

    @cached_property
    def own_apps(self) -> "tuple[App, ...]":
        named = {name.partition(":")[0] for name in self.card.apps}
        return tuple(_app(self.pack, name) for name in _app_names(self.pack) if name in named)

    def install_apps(self, ctx: "Context", task_id: str) -> None:
        from deskwork.packs.servers import ServerApp
        from deskwork.world.base import create_tables, write_history

        for app in self.own_apps:
            with reported(f"The tables of the app {app.name} could not be made", self.pack.folder):
                create_tables(app, ctx.db)
        for app in self.own_apps:
            with reported(f"The history of the app {app.name} failed", self.pack.folder):
                write_history(app, ctx)
        for app in self.own_apps:
            if isinstance(app, ServerApp):
                app.take_first_dump(ctx, task_id)

    def arrange(self, stage: "Stage") -> "Rubric":
        scenario = self.scenario
        with reported(f"{self.path.with_suffix('.py')} failed", self.pack.folder):
            return scenario.arrange(stage)

    def simulation(self, plan: "Plan", confinement: "Confinement") -> "Simulation":
        from deskwork.packs.servers import ServerSimulation

        return ServerSimulation(plan, confinement)

    def _code(self) -> ModuleType:
        return self.pack.module(self.path.with_suffix(".py"))


@dataclass(frozen=True, kw_only=True)
class DeclaredSource(PackSource):
    is_fixed = True

    @property
    def name(self) -> str:
        return self.path.parent.name

    @property
    def languages(self) -> list[Lang]:
        return [self.entry.language or self.pack.manifest.languages[0]]

    @cached_property
    def entry(self) -> TaskEntry:
        return validated(TaskEntry, read_toml(self.path), self.path)

    @cached_property
    def card(self) -> PackCard:
        shared = {
            name: getattr(self.entry, name) for name in Card.model_fields if name in TaskEntry.model_fields
        }
        return PackCard(**shared, words={})

    @cached_property
    def scenario(self) -> Scenario:
        from deskwork.packs.declared.scenario import Declared

        return Declared(self.path, self.entry)

    def arrange(self, stage: "Stage") -> "Rubric":
        return self.scenario.arrange(stage)


def sources_in(origin: Origin) -> list[PackSource]:
    pack = Pack.at(origin.path)
    suite, found = pack.manifest.name, list[PackSource]()
    # One whose card is missing is listed, so that it is reported and not skipped.
    coded = (path.with_suffix(".toml") for path in pack.folder.glob("scenarios/*.py") if _is_scenario(path))
    for path in sorted({*pack.folder.glob("scenarios/*.toml"), *coded}):
        found += [] if is_litter(path) else [PackSource(suite, path, origin=origin, pack=pack)]
    for folder in sorted(pack.folder.glob("tasks/*/")):
        found += (
            [] if is_litter(folder) else [DeclaredSource(suite, folder / TASK_FILE, origin=origin, pack=pack)]
        )
    for source in found:
        if not NAME.fullmatch(source.name):
            raise AuthoringError(f"{source.path}: the name {source.name!r} should be {NAMED_SO}.")
    for name, count in Counter(source.name for source in found).items():
        if count > 1:
            raise AuthoringError(f"{pack.folder} has two tasks named {name}.")
    return found


def _is_scenario(module: Path) -> bool:
    return not module.name.startswith("_") and bool(_SCENARIO.search(module.read_bytes()))


def _app_names(pack: Pack) -> list[str]:
    modules = (path for path in sorted(pack.folder.glob("apps/*.py")) if not is_litter(path))
    return [*(path.stem for path in modules), *pack.manifest.servers]


@cache
def _app(pack: Pack, name: str) -> "App":
    from deskwork.apps import APPS
    from deskwork.packs.servers import ServerApp
    from deskwork.world import App

    if name in APPS:
        raise AuthoringError(f"{pack.folder}: Deskwork has an app named {name}. Give yours another name.")
    if name in pack.manifest.servers:
        return ServerApp(name, pack)
    path = pack.folder / "apps" / f"{name}.py"
    app = getattr(pack.module(path), "app", None)
    if not isinstance(app, App) or app.name != name:
        raise AuthoringError(f'{path} must define `app = App("{name}", ...)`.')
    return app
