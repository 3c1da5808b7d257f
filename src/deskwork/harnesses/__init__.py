"""What turns a model into an agent, and the scripted baselines. Internal."""

from pathlib import Path

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.settings import Settings, load_settings
from deskwork.harnesses.baselines import BASELINES, Baseline
from deskwork.harnesses.code import CodeHarness
from deskwork.harnesses.custom import load_harness
from deskwork.harnesses.outside import outside_harness, recipe_names
from deskwork.harnesses.search import SearchHarness
from deskwork.harnesses.tools import ToolsHarness
from deskwork.tasks.desk import Harness

_BUILT_IN: dict[str, Harness | Baseline] = {
    harness.name: harness for harness in (ToolsHarness(), CodeHarness(), SearchHarness(), *BASELINES)
}


def find_harness(name: str, settings: Settings | None = None) -> Harness | Baseline:
    if ":" in name:
        return load_harness(name)
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    settings = settings or load_settings(Path.cwd())
    names = [*_BUILT_IN, *recipe_names(settings)]
    if name not in names:
        raise UsageError(
            f"There is no harness {name!r}.{did_you_mean(name, names)} Harnesses: {', '.join(names)}. "
            "Name one of your own in Python as module:Class."
        )
    return outside_harness(name, settings)
