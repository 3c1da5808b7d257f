"""TOML with a key to a line, so that a check stays in one piece. The library would scatter its tables."""

from collections.abc import Mapping

import tomli_w


def lines_of(table: Mapping[str, object]) -> str:
    lines = []
    for key, value in table.items():
        if isinstance(value, dict) and key in ("table", "cells", "select"):
            lines += [f"{key}.{_key(inner)} = {_value(item)}" for inner, item in value.items()]
        else:
            lines.append(f"{key} = {_value(value)}")
    return "\n".join(lines) + "\n"


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _value(value: object, *, is_inner: bool = False) -> str:
    if isinstance(value, dict):
        pairs = (f"{_key(key)} = {_value(item, is_inner=True)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        items = [_value(item, is_inner=True) for item in value]
        is_long = not is_inner and sum(map(len, items)) > 70
        return (
            "[\n" + "".join(f"    {item},\n" for item in items) + "]" if is_long else f"[{', '.join(items)}]"
        )
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")
