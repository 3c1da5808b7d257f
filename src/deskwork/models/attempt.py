"""One HTTP request to a model, from sending it to a whole reply or a `Failure`."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace

import aiohttp
from yarl import URL

from deskwork.models.dialects import Dialect
from deskwork.models.dialects.parts import REFUSED
from deskwork.models.events import EventParser
from deskwork.models.failures import Cause, Failure, failure_in, read_failure
from deskwork.models.messages import Json, Message, Reply, Usage
from deskwork.models.wire_json import load_json

_KEEP_ALIVE = ("ping", "keepalive")
# What reading raises when a body is not JSON, or not in the dialect's shape.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Attempt:
    def __init__(self, dialect: Dialect, stall_timeout: float) -> None:
        self._dialect = dialect
        self._stall_timeout = stall_timeout
        self._stream = dialect.Stream()
        self._body: Json = {}
        self._opening = b""
        self.events = 0

    @property
    def usage(self) -> Usage:
        """What the server has reported so far, even if the attempt failed."""
        with suppress(*_MISSHAPEN):
            usage = self._dialect.read_usage(self._body or self._stream.body)
            # Some servers report the parts beside the totals instead of within them.
            if (in_parts := usage.tokens_cached + usage.tokens_cache_written) > usage.tokens_in:
                usage = replace(usage, tokens_in=in_parts)
            if usage.tokens_reasoning > usage.tokens_out:
                usage = replace(usage, tokens_out=usage.tokens_reasoning)
            return usage
        return Usage()

    async def send(
        self, session: aiohttp.ClientSession, url: URL, headers: dict[str, str], payload: bytes
    ) -> Reply:
        try:
            async with (
                asyncio.timeout(self._stall_timeout) as stall,
                # A redirect would carry the key to another host.
                session.post(url, headers=headers, data=payload, allow_redirects=False) as response,
            ):
                if response.status >= 300:
                    raise read_failure(response.status, await response.read(), response.headers)
                self._body = await self._receive(response.content, stall)
            if carried := failure_in(self._body):
                raise carried
            return self._dialect.read_reply(self._body)
        except Failure as failure:
            # Other providers send this as a reply. As an error, it would earn the agent another try.
            if failure.cause is Cause.FILTERED:
                return Reply(Message("assistant", (REFUSED,)), self.usage)
            raise
        except (aiohttp.ClientError, OSError) as error:
            raise self._network_failure(error) from None
        except _MISSHAPEN:
            # Only whole words are quoted, since part of a key would escape redaction.
            opening = self._opening[:2000].decode(errors="replace")
            shown = opening if len(self._opening) <= 2000 else opening.rpartition(" ")[0]
            raise Failure(Cause.PASSING, f"the answer is not a model's reply: {shown or '(empty)'}") from None

    async def _receive(self, content: aiohttp.StreamReader, stall: asyncio.Timeout) -> Json:
        """The first bytes tell a stream from a whole body, since servers mislabel them or ignore `stream`."""
        while not self._opening and (chunk := await content.readany()):
            self._opening = chunk.removeprefix(b"\xef\xbb\xbf").lstrip()
        if self._opening[:1] in b"{[<":
            self._postpone(stall)
            body: Json = json.loads(
                (self._opening + await content.read()).decode(errors="replace"), strict=False
            )
            return body

        parser, chunk = EventParser(), self._opening
        while chunk:
            seen = self.events
            self._take(parser.feed(chunk))
            if self._stream.ended:
                if not content.at_eof():
                    stall.reschedule(None)
                    await _drain(content)
                return self._stream.body
            if self.events > seen:
                self._postpone(stall)
            chunk = await content.readany()
        self._take(parser.feed(b"\n\n"))
        if not self._stream.complete:
            raise Failure(Cause.PASSING, "the stream ended before the reply did")
        return self._stream.body

    def _take(self, events: list[bytes]) -> None:
        for data in events:
            if data == b"[DONE]":
                self._stream.complete = self._stream.ended = (
                    self._stream.complete or "choices" in self._stream.body
                )
                continue
            event = load_json(data)
            if not event or event.get("type") in _KEEP_ALIVE:
                continue
            self._stream.add(event)
            if failure := failure_in(event):
                raise failure
            self.events += 1

    def _postpone(self, stall: asyncio.Timeout) -> None:
        stall.reschedule(asyncio.get_running_loop().time() + self._stall_timeout)

    def _network_failure(self, error: Exception) -> Failure:
        match error:
            case aiohttp.ClientConnectorCertificateError():
                advice = "If a company authority signed it, name its bundle in SSL_CERT_FILE"
                return Failure(
                    Cause.UNAVAILABLE, f"its certificate is not trusted ({error.certificate_error}). {advice}"
                )
            case aiohttp.ClientHttpProxyError():
                cause = Cause.UNREACHABLE if error.status >= 500 else Cause.UNAVAILABLE
                return Failure(cause, f"the proxy answered HTTP {error.status}")
            case aiohttp.ClientConnectorError() | aiohttp.ConnectionTimeoutError():
                return Failure(Cause.UNREACHABLE, f"it cannot be reached: {error}")
            case TimeoutError():
                return Failure(Cause.UNREACHABLE, f"it sent no data for {self._stall_timeout:g} seconds")
        return Failure(Cause.PASSING, f"the connection was lost: {error}")


async def _drain(content: aiohttp.StreamReader) -> None:
    """A connection is reused only if it was read to its end, but a whole reply is not held up for that."""
    with suppress(TimeoutError, aiohttp.ClientError):
        async with asyncio.timeout(0.25):
            await content.read()
