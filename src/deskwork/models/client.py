"""The client: a conversation in, a reply out, with retries in between."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import aiohttp

from deskwork.config.jsontext import dumps
from deskwork.models import estimate, history
from deskwork.models.attempt import Attempt
from deskwork.models.dialects import DIALECTS
from deskwork.models.errors import ContextFull, ModelError, ModelUnavailable, ProviderError, RequestRefused
from deskwork.models.failures import Cause, Failure
from deskwork.models.messages import Json, Message, Original, Reply, ToolCall, ToolSchema, Usage
from deskwork.models.redaction import basic_credentials, public_url
from deskwork.models.spec import ModelSpec
from deskwork.models.tool_lists import ToolLists

_CONNECT_TIMEOUT = 20
_LONGEST_BACKOFF = 60
_LONGEST_RETRY_AFTER = 900
_ABOUT_PICTURES = (Cause.TEXT_ONLY, Cause.BAD_PICTURE)
# In a request that is passed through, these are still the run's to set: they change the model or its price.
_NOT_PASSED = {
    *("temperature", "top_p", "top_k", "n", "seed", "frequency_penalty", "presence_penalty"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "stream_options", "service_tier"),
    *("reasoning", "reasoning_effort", "thinking", "enable_thinking", "output_config"),
    *("models", "plugins", "web_search_options", "mcp_servers"),
}


class Model:
    """One connection pool to one model, shared by any number of episodes."""

    def __init__(self, spec: ModelSpec, *, stall_timeout: float = 300) -> None:
        self.spec = spec
        self.vision = spec.vision
        """Whether the model sees pictures; None until the probe or the server has told."""
        self._stall_timeout = stall_timeout
        self._dialect = DIALECTS[spec.dialect]
        self._url = spec.base_url.with_user(None).joinpath(self._dialect.PATH).with_query(spec.base_url.query)
        self._options = {"model": spec.remote_name, "stream": spec.stream}
        self._options |= self._dialect.write_options(spec) | spec.extra_body
        self._tool_lists = ToolLists(spec)

    async def __aenter__(self) -> Self:
        spec = self.spec
        # Certificates and the price list are slow to load, so that happens now and off the event loop.
        context = await asyncio.to_thread(spec.route.ssl_context) if spec.route.authorities else True
        await asyncio.to_thread(spec.cost, Usage())
        headers = {"Content-Type": "application/json", "User-Agent": "deskwork"}
        headers |= self._dialect.write_headers(spec.key)
        if credentials := basic_credentials(spec.base_url):
            headers["Authorization"] = f"Basic {credentials}"
        self._headers = {name.lower(): value for name, value in [*headers.items(), *spec.headers.items()]}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=context),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_TIMEOUT),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=spec.route.proxy,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSchema],
        original: Original | None = None,
        *,
        on_backoff: Callable[[float], None] | None = None,
        fail_fast: bool = False,
    ) -> Reply:
        """The model's next message. Its usage includes what failed attempts were billed.

        `on_backoff` is called before each wait, with the seconds lost to the failed attempt and to that wait.
        With `fail_fast` there are at most two retries, and none when the server cannot be reached.
        An `original` in this model's dialect is sent instead of `messages` and `tools`, until it is refused.
        """
        sent = history.sendable(messages, self._dialect.CALL_ID)
        passed = self._passed_through(original, sent)
        if self.vision is False:
            sent = list(map(history.without_pictures, sent))
        billed, retries = Usage(), 0
        while True:
            attempt, started = Attempt(self._dialect, self._stall_timeout), time.monotonic()
            options = self._options
            payload = dumps(passed | options) if passed else self._payload(options, sent, tools)
            try:
                reply = await attempt.send(self._session, self._url, self._headers, payload)
            except Failure as caught:
                failure = caught
            else:
                if self.vision is None and history.has_pictures(sent):
                    self.vision = True
                billed += self._bill(attempt, sent, payload, reply.message)
                return Reply(self._with_own_ids(reply.message, sent), billed, reply.cut_off, reply.tokens)

            if failure.cause is Cause.MALFORMED_CALL:
                # The model's own doing, so it is told and not given a second roll.
                message = Message("assistant", calls=(ToolCall("", "unparsed", {}, self._quote(failure)),))
                billed += self._bill(attempt, sent, payload, message)
                return Reply(self._with_own_ids(message, sent), billed)
            billed += self._bill(attempt, sent, payload, None)
            if passed and failure.cause in (Cause.REFUSED, *_ABOUT_PICTURES):
                passed = None
                continue
            if mended := self._mend(failure, sent, options):
                sent = mended
                continue
            if not self._worth_retrying(failure, retries, fail_fast):
                raise self._error(failure, retries, billed)
            wait = self._backoff(failure, retries)
            if on_backoff:
                on_backoff(time.monotonic() - started + wait)
            await asyncio.sleep(wait)
            retries += 1

    def _passed_through(self, original: Original | None, sent: list[Message]) -> Json | None:
        blind = self.vision is False and history.has_pictures(sent)
        if original is None or original.dialect != self.spec.dialect or blind:
            return None
        return {key: value for key, value in original.body.items() if key not in _NOT_PASSED}

    def _payload(self, options: Json, sent: list[Message], tools: Sequence[ToolSchema]) -> bytes:
        body = dumps(options | self._dialect.write_messages(sent))
        return b'%b,"tools":%b}' % (body[:-1], self._tool_lists.serialise(tools)) if tools else body

    def _with_own_ids(self, message: Message, sent: list[Message]) -> Message:
        taken = {call.id for earlier in sent for call in earlier.calls}
        calls = tuple(history.with_own_ids(message.calls, taken, self._dialect.CALL_ID))
        return message if calls == message.calls else replace(message, calls=calls)

    def _bill(self, attempt: Attempt, sent: list[Message], payload: bytes, answer: Message | None) -> Usage:
        usage = attempt.usage
        if not usage.tokens_in:
            if not (answer or attempt.events):
                return Usage()
            # A stream that broke off carried about a token in each event.
            said = max(usage.tokens_out, estimate.tokens_said(answer) if answer else attempt.events)
            usage = Usage(estimate.tokens_sent(sent, payload), said, tokens_estimated=True)
        return replace(usage, cost_usd=self.spec.cost(usage))

    def _mend(self, failure: Failure, sent: list[Message], options: Json) -> list[Message] | None:
        """The conversation to send again at once, if what the server refused can be left out."""
        refused = failure.cause is Cause.REFUSED
        if refused and "stream_options" in options and "stream_options" in str(failure):
            self._options = {key: value for key, value in options.items() if key != "stream_options"}
            return sent
        # A server that knows only text may refuse a picture without naming it.
        suspect = failure.cause in _ABOUT_PICTURES or (refused and self.vision is None)
        if suspect and history.has_pictures(sent):
            # One bad picture must not blind the model in every other episode.
            if failure.cause is Cause.TEXT_ONLY and self.vision is None:
                self.vision = False
            return list(map(history.without_pictures, sent))
        return None

    def _worth_retrying(self, failure: Failure, retries: int, fail_fast: bool) -> bool:
        allowed = min(self.spec.retries, 2) if fail_fast else self.spec.retries
        if retries >= allowed or failure.retry_after > _LONGEST_RETRY_AFTER:
            return False
        if failure.cause is Cause.UNREACHABLE:
            return not fail_fast
        return failure.cause is Cause.PASSING or (failure.cause in _ABOUT_PICTURES and failure.status >= 500)

    def _backoff(self, failure: Failure, retries: int) -> float:
        step = min(self.spec.backoff * 2.0**retries, _LONGEST_BACKOFF)
        return max(failure.retry_after, step / 2) + random.uniform(0, step / 2)

    def _error(self, failure: Failure, retries: int, billed: Usage) -> ModelError:
        spec = self.spec
        through = f" through the proxy {public_url(spec.route.proxy)}" if spec.route.proxy else ""
        tries = f" {retries + 1} times" if retries else ""
        text = f"{spec.name} at {spec.endpoint}{through} failed{tries}: {self._quote(failure)}."
        if failure.status == 401:
            text += f" Check {spec.key_variable or 'api_key_env in deskwork.toml'}."
        elif failure.status in (301, 302, 307, 308, 404, 405):
            text += " Check the model's name and the base URL, which usually ends in /v1."
        kinds = {
            Cause.CONTEXT: ContextFull,
            Cause.UNAVAILABLE: ModelUnavailable,
            Cause.REFUSED: RequestRefused,
        }
        return kinds.get(failure.cause, ProviderError)(text, billed)

    def _quote(self, failure: Failure) -> str:
        return " ".join(self.spec.redact(str(failure)).split())[:600].rstrip(".:")
