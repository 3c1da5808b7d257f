"""What a `[models.NAME]` table in deskwork.toml may hold."""

from pydantic import Field, JsonValue

from deskwork.config.toml_files import TomlTable


class Prices(TomlTable):
    """US dollars per million tokens. The two cache prices default to `input`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class Sampling(TomlTable):
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, ge=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    reasoning_effort: str | None = None


class ModelEntry(Sampling):
    model: str | None = None
    """`PROVIDER/NAME`. The table's own name stands in when this is left out."""
    base_url: str | None = Field(default=None, repr=False)
    api_key_env: str | None = Field(default=None, repr=False)
    headers: dict[str, str] = Field(default={}, repr=False)
    extra_body: dict[str, JsonValue] = Field(default={}, repr=False)
    stream: bool = True
    vision: bool | None = None
    prices: Prices | None = None
    max_tools: int | None = Field(default=None, gt=0)
    retries: int = Field(default=7, ge=0, le=100)
    backoff: float = Field(default=0.5, ge=0)
