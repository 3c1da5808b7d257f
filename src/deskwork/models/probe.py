"""A cheap check before a run, so that a server set up wrongly does not look like a bad model."""

import io
from dataclasses import dataclass, field

from deskwork.config.content import Picture
from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.models.errors import ModelError, ProviderError
from deskwork.models.messages import Json, Message, Reply, ToolSchema, Usage

TOOL_QUESTION = 'This is a connection check. Call the tool report_ready with the word "ready".'
PICTURE_QUESTION = "This is a connection check. What colour is this picture? Answer in one English word."

_SERVER_FLAGS = (
    "vLLM needs --enable-auto-tool-choice and --tool-call-parser, SGLang needs --tool-call-parser, "
    "llama.cpp needs --jinja, and Ollama needs a model that supports tools."
)


@dataclass(frozen=True, slots=True)
class Probe:
    vision: bool
    usage: Usage


@dataclass(frozen=True, slots=True)
class _ReadyTool:
    name: str = "report_ready"
    description: str = "Report that you are ready."
    parameters: Json = field(
        default_factory=lambda: {
            "type": "object",
            "properties": {"word": {"type": "string"}},
            "required": ["word"],
        }
    )


async def probe(model: Model) -> Probe:
    """Check the key, tool calls and vision, and set `model.vision`. Any failure is a `UsageError`."""
    reply = await _ask(model, Message("user", (TOOL_QUESTION,)), (_ReadyTool(),))
    if not reply.message.calls:
        said = " ".join(model.spec.redact(reply.message.text).split())[:200]
        cause = "Its reply was cut off, so raise max_tokens." if reply.cut_off else _SERVER_FLAGS
        raise UsageError(
            f"{model.spec.name} was asked to call a tool, but answered with the text {said!r}. "
            f"{cause} To run it anyway, pass --no-probe."
        )
    if model.spec.vision is not None:
        return Probe(model.spec.vision, reply.usage)
    looked = await probe_vision(model)
    return Probe(looked.vision, reply.usage + looked.usage)


async def probe_vision(model: Model) -> Probe:
    """All the check that a judge needs, since it calls no tools."""
    look = await _ask(model, Message("user", (PICTURE_QUESTION, _green_square())), ())
    # Some servers drop a picture silently, so only the right answer counts. A cut-off reply proves nothing.
    seen = model.vision is True and (look.cut_off or "green" in look.message.text.lower())
    model.vision = seen if model.spec.vision is None else model.spec.vision
    return Probe(model.vision, look.usage)


async def _ask(model: Model, question: Message, tools: tuple[ToolSchema, ...]) -> Reply:
    try:
        return await model.complete([question], tools, fail_fast=True)
    except ModelError as error:
        advice = ""
        if isinstance(error, ProviderError) and not tools:
            advice = " This was the check of its vision: state vision in deskwork.toml to skip it."
        elif isinstance(error, ProviderError) and "tool" in str(error).lower():
            advice = f" {_SERVER_FLAGS}"
        raise UsageError(f"{error}{advice}") from None


def _green_square() -> Picture:
    from PIL import Image

    png = io.BytesIO()
    Image.new("RGB", (64, 64), (0, 150, 0)).save(png, "PNG")
    return Picture(png.getvalue())
