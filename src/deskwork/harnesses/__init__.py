"""What turns a model into an agent, and the scripted baselines. Internal."""

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.harnesses.baselines import BASELINES, Baseline
from deskwork.harnesses.tools import ToolsHarness
from deskwork.tasks.desk import Harness

_BUILT_IN: dict[str, Harness | Baseline] = {harness.name: harness for harness in (ToolsHarness(), *BASELINES)}


def find_harness(name: str) -> Harness | Baseline:
    if name not in _BUILT_IN:
        raise UsageError(
            f"There is no harness {name!r}.{did_you_mean(name, _BUILT_IN)} Harnesses: {', '.join(_BUILT_IN)}."
        )
    return _BUILT_IN[name]
