"""The rule that keeps a long conversation within the context. docs/harnesses.md states it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskwork.config.content import Picture
from deskwork.models.estimate import TOKENS_PER_PICTURE, tokens_said
from deskwork.models.messages import Message

RESULT_REMOVED = "[This result was removed to save room.]"
STEPS_REMOVED = "[Your earliest steps were removed to save room. What they did is still done.]"


@dataclass(frozen=True)
class ContextRule:
    """In tokens estimated from the text, so that every model is cut at the same place.

    Between two cuts the conversation only grows, and the provider's cache holds.
    """

    cut_above: int = 48_000
    cut_to: int = 24_000

    def applied(self, messages: list[Message]) -> list[Message]:
        """The system prompt, the user's messages and the latest step always stay whole."""
        if _size(messages) <= self.cut_above:
            return messages
        latest = max((at for at, message in enumerate(messages) if message.role == "assistant"), default=0)
        earlier = self._without_old_steps(self._without_old_results(messages[:latest]))
        return earlier + messages[latest:]

    def _without_old_results(self, messages: list[Message]) -> list[Message]:
        excess, kept = _size(messages) - self.cut_to, []
        for message in messages:
            if excess > 0 and message.role == "tool":
                emptied = replace(message, content=(RESULT_REMOVED,))
                if (saved := _size([message]) - _size([emptied])) > 0:
                    excess, message = excess - saved, emptied
            kept.append(message)
        return kept

    def _without_old_steps(self, messages: list[Message]) -> list[Message]:
        excess, kept, removing = _size(messages) - self.cut_to, [], False
        for message in messages:
            if message.role != "tool":  # A result goes with its call.
                removing = message.role == "assistant" and excess > 0
            if removing:
                excess -= _size([message])
            else:
                kept.append(message)
        if len(kept) < len(messages) and STEPS_REMOVED not in kept[1].content:
            kept[1] = replace(kept[1], content=(*kept[1].content, STEPS_REMOVED))
        return kept


def _size(messages: Sequence[Message]) -> int:
    pictures = sum(isinstance(part, Picture) for message in messages for part in message.content)
    return sum(map(tokens_said, messages)) + pictures * TOKENS_PER_PICTURE
