"""The ways in which a request to a model fails."""

from deskwork.config.errors import DeskworkError
from deskwork.models.messages import Usage


class ModelError(DeskworkError):
    """A request gave no reply. `usage` is what its failed attempts were billed."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class ContextFull(ModelError):
    """The conversation no longer fits the model."""


class ModelUnavailable(ModelError):
    """A bad key, an unknown model or no credit: no other request to this model will do better."""


class ProviderError(ModelError):
    """The retries ran out, or the request was refused."""


class RequestRefused(ProviderError):
    """The request itself is at fault, so sending it again would not help."""
