"""The base of every builder and of every part of one."""

from dataclasses import dataclass, fields
from datetime import date, time
from decimal import Decimal

from deskwork.config.errors import AuthoringError


@dataclass(frozen=True)
class Content:
    """Holds only plain values, so that its repr is a stable and complete description for a digest."""

    def __post_init__(self) -> None:
        for field in fields(self):
            place = f"{type(self).__name__}.{field.name}"
            object.__setattr__(self, field.name, _frozen(getattr(self, field.name), place))
        self._validate()

    def _validate(self) -> None:
        """Refuse, as soon as it is described, what could not be rendered faithfully."""

    def _require(self, holds: object, otherwise: str) -> None:
        if not holds:
            raise AuthoringError(f"{type(self).__name__}: {otherwise}")


def _frozen(value: object, place: str) -> object:
    if isinstance(value, list | tuple):
        return tuple(_frozen(item, place) for item in value)
    if value is None or isinstance(value, str | int | float | Decimal | date | time | Content):
        return value
    raise AuthoringError(
        f"{place} holds a {type(value).__name__}, which has no stable repr. Use a tuple or a plain value."
    )
