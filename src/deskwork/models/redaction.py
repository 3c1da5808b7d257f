"""Keeping keys and passwords out of messages and saved files."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from yarl import URL

HIDDEN = "[hidden]"
_SECRET_FIELD = re.compile(
    r"(api.?key|secret|password|authorization|(access|auth|api).?token)$", re.IGNORECASE
)
# OpenAI echoes a wrong key with only its middle starred out.
_STARRED_KEY = re.compile(r"(?<![\w-])[\w-]+\*{4,}[\w-]*")


def redact(text: str, secrets: Iterable[str]) -> str:
    spellings = {
        spelling
        for secret in secrets
        if secret
        for escaped in [json.dumps(secret)[1:-1]]
        for spelling in (secret, escaped, escaped.replace("/", "\\/"), quote(secret, safe=""))
    }
    for spelling in sorted(spellings, key=len, reverse=True):
        # A stand-in key such as "x" must not eat the letters of other words.
        pattern = re.escape(spelling) if len(spelling) > 5 else rf"(?<!\w){re.escape(spelling)}(?!\w)"
        text = re.sub(pattern, HIDDEN, text)
    return _STARRED_KEY.sub(HIDDEN, text)


def basic_credentials(url: URL) -> str:
    """The URL's user and password as HTTP Basic sends them; empty when it has neither."""
    if not (url.user or url.password):
        return ""
    return b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode()


def url_secrets(url: URL) -> list[str]:
    return [
        url.user or "",
        url.password or "",
        url.raw_password or "",
        basic_credentials(url),
        *url.query.values(),
    ]


def public_url(url: URL) -> str:
    return str(url.with_user(None).with_query(None))


def header_secrets(headers: Mapping[str, str]) -> list[str]:
    """Each value, and its last word too, since a server may echo a token without its "Bearer"."""
    return [secret for value in headers.values() for secret in (value, value.rpartition(" ")[2])]


def field_secrets(value: Any, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from field_secrets(item, bool(_SECRET_FIELD.search(name)))
    elif isinstance(value, list):
        for item in value:
            yield from field_secrets(item, is_secret)
    elif is_secret:
        yield str(value)


def hide_secret_fields(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(hide_secret_fields, value))
    if not isinstance(value, dict):
        return value
    return {
        name: HIDDEN if _SECRET_FIELD.search(name) else hide_secret_fields(item)
        for name, item in value.items()
    }
