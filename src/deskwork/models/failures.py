"""Telling from a server's own words why an attempt failed."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from deskwork.config.jsontext import dumps
from deskwork.models.messages import Json
from deskwork.models.wire_json import load_json


class Cause(Enum):
    PASSING = auto()
    """An overload or a dropped connection: another attempt may work."""
    UNREACHABLE = auto()
    """No connection, or no data on it."""
    UNAVAILABLE = auto()
    CONTEXT = auto()
    MALFORMED_CALL = auto()
    """The server could not parse the tool call that its model wrote."""
    FILTERED = auto()
    """The provider's content filter stopped the conversation."""
    TEXT_ONLY = auto()
    BAD_PICTURE = auto()
    REFUSED = auto()


class Failure(Exception):
    """One failed attempt. Its text is not yet redacted, so it never leaves this package."""

    def __init__(self, cause: Cause, text: str, *, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(text)
        self.cause = cause
        self.status = status
        self.retry_after = retry_after


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# "Quota" and "billing" alone say nothing: Gemini and DashScope use them for rate limits.
_NO_CREDIT = _any_of(
    r"\A(?!.*allocated quota).*insufficient_quota",
    r"insufficient.(balance|credit)|credit balance|billing_(hard_limit|error|not_active)|arrearage",
    r"reached your specified .{0,20}usage limits",
)
_THROTTLED = _any_of(r"rate.?limit|throttl|too many requests|overloaded")
_CONTEXT = _any_of(
    r"context.(length|window|size|limit|exceeded|overflow)|max(imum)?.(context|prompt|seq|model.len)",
    r"(prompt|input|request|messages?)( is| are| was)?.too.(long|large)",
    r"string_above_max_length|array_above_max",
    r"(prompt|input)( token count| length| tokens)?.{0,30} exceed",
    r"exceed.{0,30}token limit|too many (input )?tokens",
    r"range of input length|reduce the length|max_new_tokens. must be <=|超[过出].{0,10}(长度|上下文)|超长",
)
_MALFORMED_CALL = _any_of(r"tool_use_failed|malformed_function_call|pars(e|ing) tool.call")
_FILTERED = _any_of(
    r'"content_(filter|policy_violation)"|content (filtering|management) policy|prohibited_content',
    r"(input|prompt) was flagged|data_?inspection_?failed|content exists risk|不安全或敏感内容",
)
_PICTURE = _any_of(r"image|\bvision|multi-?modal|mmproj")
_BAD_PICTURE = _any_of(
    r"format|size|too (large|small|many)|exceed|dimension|decod|process|corrupt|media.type|at most [1-9]",
    r"(invalid|unsupported|valid|load).image(?!.(url|input))",
)
_NO_ACCESS = _any_of(
    r"(invalid|incorrect).{0,10}api.?key|api.?key.{0,10}(not valid|invalid|expired)",
    r"valid api key|authentication_error",
    r"model.not.(found|exist)|(unknown|invalid|no such|not a valid) model",
    r"model .{0,100}(not found|does not exist)",
)


def read_failure(status: int, body: bytes, headers: Mapping[str, str]) -> Failure:
    text, words = body.decode(errors="replace"), ""
    with suppress(ValueError, RecursionError):
        parsed = load_json(body)
        text, words = dumps(parsed).decode(), _message_in(parsed)
    cause = _cause(status, text[:5000])
    return Failure(cause, f"HTTP {status}: {words or text}", status=status, retry_after=_retry_after(headers))


def failure_in(body: Json) -> Failure | None:
    """The error that a body or an event carries, though its status was 200."""
    choice = (body.get("choices") or [{}])[0]
    finish = str(choice.get("finish_reason") or "")
    error = body.get("error") or choice.get("error")
    if not error and "error" in (body.get("type"), body.get("object")):
        error = body
    if not error and (finish in ("error", "insufficient_system_resource") or _MALFORMED_CALL.search(finish)):
        error = {"message": f"the reply ended with {choice.get('native_finish_reason') or finish}"}
    if not error and body.get("status") == "failed":
        error = {"message": "the response failed"}
    if not error:
        return None
    text = dumps(error).decode()
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else 400 if "invalid_request" in text else 500
    return Failure(
        _cause(status, text), f"an error in the reply: {_message_in(error) or text}", status=status
    )


def _cause(status: int, text: str) -> Cause:
    # First, because this error quotes the model, whose words could match any other pattern.
    if _MALFORMED_CALL.search(text):
        return Cause.MALFORMED_CALL
    if _FILTERED.search(text):  # It may quote the conversation too.
        return Cause.FILTERED
    if status < 400 or status in (401, 402, 407) or _NO_CREDIT.search(text):
        return Cause.UNAVAILABLE
    if status in (408, 409, 425, 429) or (status != 413 and _THROTTLED.search(text)):
        return Cause.PASSING
    if status == 413 or _CONTEXT.search(text):
        return Cause.CONTEXT
    if status < 500 and _NO_ACCESS.search(text):
        return Cause.UNAVAILABLE
    if status in (400, 404, 415, 422, 500) and _PICTURE.search(text) and "<html" not in text.lower():
        return Cause.BAD_PICTURE if _BAD_PICTURE.search(text) else Cause.TEXT_ONLY
    # A 403 from moderation is about one request, not about the key.
    if status in (403, 404, 405) and not re.search(r"flagged|moderation", text):
        return Cause.UNAVAILABLE
    return Cause.PASSING if status >= 500 else Cause.REFUSED


def _message_in(error: Any) -> str:
    if isinstance(error, list) and error:
        return _message_in(error[0])
    if not isinstance(error, dict):
        return error if isinstance(error, str) else ""
    # OpenRouter keeps the real reason under `metadata`, and a validation error needs its `loc`.
    if "metadata" in error or "loc" in error:
        return ""
    return _message_in(error.get("error") or error.get("message") or error.get("detail"))


def _retry_after(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
