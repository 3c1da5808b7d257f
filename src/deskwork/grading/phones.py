"""A phone number is the same however it is spaced."""

import re

_SHAPE = re.compile(r"\+(?:[ ()-]*[0-9]){7,15}|(?:[ ()-]*[0-9]){10,15}")
_SPACING = r"(?:[ ()-]|\(0\)){0,3}"


def phone_pattern(folded: str) -> str | None:
    """For the same digits in any grouping, if the text is a plus and seven digits or more, or else ten."""
    if not _SHAPE.fullmatch(folded) or folded.startswith("-"):
        return None
    marks = re.findall("[+0-9]", folded.replace("(0)", ""))  # As in +44 (0)20, which is not dialled.
    return r"\(?" + _SPACING.join(map(re.escape, marks))


def is_same_phone(folded: str, other: str) -> bool:
    pattern = phone_pattern(folded)
    return pattern is not None and re.fullmatch(pattern, other) is not None
