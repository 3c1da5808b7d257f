"""Token ids and log-probabilities, which a chat completions server adds when it is asked to."""

from typing import Any

from deskwork.models.messages import Json, Tokens


def read_tokens(body: Json) -> Tokens | None:
    """A list that is misshapen is left out, since the reply is good without it."""
    choice = body["choices"][0]
    logprobs = [entry.get("logprob") if isinstance(entry, dict) else None for entry in _entries(choice)]
    found = (
        _list_of(int, body.get("prompt_token_ids")),
        _list_of(int, choice.get("token_ids")),
        _list_of(int | float, logprobs),
    )
    return Tokens(*found) if any(found) else None


def gather_tokens(body: Json, event: Json) -> None:
    """Add a streamed event's share to the body that is being put together."""
    whole, piece = body["choices"][0], event["choices"][0]
    if prompt := event.get("prompt_token_ids"):
        body["prompt_token_ids"] = prompt
    if isinstance(ids := piece.get("token_ids"), list):
        whole.setdefault("token_ids", []).extend(ids)
    if entries := _entries(piece):
        whole.setdefault("logprobs", {"content": []})["content"].extend(entries)


def _entries(choice: Json) -> list[Any]:
    logprobs = choice.get("logprobs")
    return _list_of(object, logprobs.get("content")) if isinstance(logprobs, dict) else []


def _list_of(kind: Any, value: object) -> list[Any]:
    return value if isinstance(value, list) and all(isinstance(item, kind) for item in value) else []
