"""The code that a scenario plants or that its solution writes, which is the same in every language."""

from functools import cached_property
from pathlib import Path
from string import Template

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.config.toml_files import read_toml


class Programs:
    """The `[programs]` of the card beside a scenario's module. A blank is written `$name`."""

    def __init__(self, module_file: str) -> None:
        self._card = Path(module_file).with_suffix(".toml")

    def __call__(self, key: str, /, **values: object) -> str:
        if key not in self._texts:
            raise AuthoringError(f"{self._card.name} has no program {key!r}.{did_you_mean(key, self._texts)}")
        return Template(self._texts[key]).substitute(values)

    @cached_property
    def _texts(self) -> dict[str, str]:
        return dict(read_toml(self._card).get("programs", {}))
