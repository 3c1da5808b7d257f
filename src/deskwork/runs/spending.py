"""The run's purse. Every request is written down at once, so that no resume forgets what was spent."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.models.errors import ModelError, ModelUnavailable
from deskwork.models.messages import Message, Reply, ToolSchema, Usage
from deskwork.runs.attempt import CutOff
from deskwork.runs.folder import SPENDING, RunFolder
from deskwork.runs.results import Job


@dataclass
class Purse:
    folder: RunFolder
    budget: float | None
    spent: float
    unavailable: dict[str, str] = field(default_factory=dict)
    """The models that refused for good, each with what it said."""

    @property
    def is_empty(self) -> bool:
        return self.budget is not None and self.spent >= self.budget

    def allows(self, job: Job) -> bool:
        return not self.is_empty and job.model not in self.unavailable

    def pay(self, what: Job | str, usage: Usage) -> None:
        if usage.tokens_in or usage.tokens_out:
            self.spent += usage.cost_usd or 0
            subject = what._asdict() if isinstance(what, Job) else {"model": what, "probe": True}
            self.folder.append(SPENDING, subject | asdict(usage))


@dataclass(frozen=True)
class PaidModel:
    """A model as one episode uses it."""

    model: Model
    job: Job
    purse: Purse

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSchema], *, on_backoff: Callable[[float], None]
    ) -> Reply:
        if not self.purse.allows(self.job):
            raise CutOff
        try:
            reply = await self.model.complete(messages, tools, on_backoff=on_backoff)
        except ModelError as error:
            self._pay(error.usage)
            if isinstance(error, ModelUnavailable):
                if self.model.spec.name in self.purse.unavailable:
                    raise CutOff from None
                self.purse.unavailable[self.model.spec.name] = str(error)
            raise
        self._pay(reply.usage)
        return reply

    def _pay(self, usage: Usage) -> None:
        try:
            self.purse.pay(self.job, usage)
        except UsageError as error:  # A full disk is no harness's crash.
            raise CutOff(error) from None
