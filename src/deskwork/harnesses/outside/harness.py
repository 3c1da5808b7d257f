"""A recipe and its installation, as a harness."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskwork.config.errors import UsageError
from deskwork.config.settings import Settings, load_settings
from deskwork.harnesses.outside.installation import Installation, find_installation
from deskwork.harnesses.outside.recipe import Recipe, paths_in_folder, read_recipe, recipe_names
from deskwork.models.redaction import hide_secret_fields
from deskwork.tasks.desk import Agent, Desk

if TYPE_CHECKING:
    from deskwork.harnesses.outside.seat import Seat


class OutsideHarness:
    def __init__(self, name: str, recipe: Recipe, installation: Installation) -> None:
        self.name = name
        self.version = installation.version
        shown = recipe.model_dump(
            mode="json", exclude={"install", "readable", "sandboxes"}, exclude_none=True
        )
        self.configuration: Mapping[str, Any] = hide_secret_fields(shown)
        self.own_tools = recipe.own_tools
        if recipe.finds_tools:
            self.fewest_tools = recipe.own_tools
        self._recipe = recipe
        self._installation = installation
        self._seats: dict[int, Seat] = {}

    def check_sandbox(self, sandbox: str) -> None:
        if (fit := self._recipe.sandboxes) and sandbox not in fit:
            raise UsageError(
                f"The {self.name} harness needs the sandbox {fit[0]}, and this run has {sandbox}."
            )
        readable = [path.resolve() for path in self._installation.readable]
        for name in paths_in_folder(self._recipe) if sandbox != "none" else ():
            path = (self._installation.folder / name).resolve()
            if path.is_file() and not any(map(path.is_relative_to, readable)):
                raise UsageError(
                    f"The {self.name} harness's command names {name}, which the sandbox hides. "
                    f"List it, and the files that it needs, in harnesses.{self.name}.readable."
                )

    def start(self, desk: Desk) -> Agent:
        # These bring in a web server and two protocols, which no other harness needs.
        from deskwork.harnesses.outside.over_acp import AcpConversation
        from deskwork.harnesses.outside.over_command import CommandConversation
        from deskwork.harnesses.outside.seat import Seat

        if id(desk) not in self._seats:
            self._seats[id(desk)] = Seat(desk, self._recipe, self._installation)
            desk.cleanups.callback(self._seats.pop, id(desk))
        kind = AcpConversation if self._recipe.protocol == "acp" else CommandConversation
        return kind(self._seats[id(desk)])


def outside_harness(name: str, settings: Settings) -> OutsideHarness:
    recipe = read_recipe(name, settings)
    installation = find_installation(recipe, settings)
    if installation is None:
        raise UsageError(f"The {name} harness is not installed. {_advice(name, recipe, settings)}")
    return OutsideHarness(name, recipe, installation)


def installed_harnesses() -> list[tuple[str, str | None, str]]:
    """Each outside harness's name, its version if it is installed, and how to install it."""
    settings, listed = load_settings(Path.cwd()), []
    for name in recipe_names(settings):
        recipe = read_recipe(name, settings)
        found = find_installation(recipe, settings)
        listed.append((name, found.version if found else None, _advice(name, recipe, settings)))
    return listed


def _advice(name: str, recipe: Recipe, settings: Settings) -> str:
    if recipe.install:
        return f"Put `{recipe.command[0]}` on PATH with `{recipe.install}`."
    return f"No program `{recipe.command[0]}` is found: check harnesses.{name}.command in {settings.path}."
