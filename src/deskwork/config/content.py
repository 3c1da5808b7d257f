"""The parts that a message or a tool's result is made of."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes
    media_type: str = "image/png"


Part = str | Picture
