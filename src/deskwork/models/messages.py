"""A conversation with a model, in no provider's dialect."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from deskwork.config.content import Part

Json = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]


class ToolSchema(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def parameters(self) -> Mapping[str, Any]: ...


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: Json
    broken: str | None = None
    """The raw text, when it was not a JSON object. `arguments` is then empty."""
    extra: Json = field(default_factory=dict, repr=False)
    """What the server added to the call and expects back, by dialect."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    content: tuple[Part, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    """The call that a tool message answers."""
    is_error: bool = False
    reasoning: str = ""
    extra: Json = field(default_factory=dict, repr=False)
    """What the server expects back, by dialect: unknown fields, signatures, reasoning items."""

    def __post_init__(self) -> None:
        if isinstance(self.content, str):  # It would be sent as one part for each letter.
            raise TypeError(f'A Message holds a tuple of parts: write Message("{self.role}", (text,)).')

    @property
    def text(self) -> str:
        return "\n".join([part for part in self.content if isinstance(part, str)])


@dataclass(frozen=True, slots=True)
class Original:
    """A request as another program wrote it, which a model of the same dialect can be sent as it is."""

    dialect: str
    body: Json


@dataclass(frozen=True, slots=True)
class Usage:
    tokens_in: int = 0
    """The whole prompt, including what was read from or written to the provider's cache."""
    tokens_out: int = 0
    """The whole reply, including reasoning."""
    tokens_cached: int = 0
    tokens_reasoning: int = 0
    cost_usd: float | None = None
    tokens_cache_written: int = 0
    tokens_estimated: bool = False
    """A server reported no usage, so some of these tokens are guessed from the size of the text."""

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Usage(
            tokens_in=self.tokens_in + other.tokens_in,
            tokens_out=self.tokens_out + other.tokens_out,
            tokens_cached=self.tokens_cached + other.tokens_cached,
            tokens_reasoning=self.tokens_reasoning + other.tokens_reasoning,
            cost_usd=sum(costs) if costs else None,
            tokens_cache_written=self.tokens_cache_written + other.tokens_cache_written,
            tokens_estimated=self.tokens_estimated or other.tokens_estimated,
        )


@dataclass(frozen=True)
class Tokens:
    """A step as the server tokenised it, under ATIF's names. What it did not report is empty."""

    prompt_token_ids: list[int]
    completion_token_ids: list[int]
    logprobs: list[float]


@dataclass(frozen=True, slots=True)
class Reply:
    message: Message
    usage: Usage
    cut_off: bool = False
    """The model was stopped by a length limit, so its text is not a final answer."""
    tokens: Tokens | None = field(default=None, repr=False)
