"""From a model's name to everything needed to call it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from yarl import URL

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.config.model_entry import ModelEntry, Prices, Sampling
from deskwork.config.settings import SETTINGS_FILE, Settings
from deskwork.models import redaction
from deskwork.models.messages import Json, Usage
from deskwork.models.prices import Listing, find_listing, listed_cost, stated_cost
from deskwork.models.providers import PROVIDERS, DialectName, Provider
from deskwork.models.route import Route, find_route, parse_url

OPENAI_MAX_TOOLS = 128
_OWN_FIELDS = {"model", "messages", "input", "system", "tools", "stream"}
_PASTED_ROUTE = re.compile(r"(/chat/completions|/responses|/messages)?/*$")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelSpec:
    name: str
    """As the user gave it, and as results record it."""
    dialect: DialectName
    remote_name: str
    base_url: URL = field(repr=False)
    key: str = field(repr=False)
    key_variable: str | None
    headers: Mapping[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    route: Route
    sampling: Sampling
    extra_body: Json = field(repr=False)
    stream: bool
    vision: bool | None
    """None when only the server can tell."""
    max_tools: int | None
    retries: int
    backoff: float
    prices: Prices | None
    price_list: str | None

    @property
    def endpoint(self) -> str:
        """The base URL, safe to show."""
        return redaction.public_url(self.base_url)

    @property
    def priced(self) -> bool:
        return self.prices is not None or self._listing() is not None

    def cost(self, usage: Usage) -> float | None:
        """Dollars for one request. Add costs and not tokens, since some prices rise with a prompt's size."""
        if self.prices:
            return stated_cost(self.prices, usage)
        listing = self._listing()
        return listed_cost(listing, usage) if listing else None

    def identity(self) -> Json:
        """What must stay the same for results to be comparable."""
        return {
            "dialect": self.dialect,
            "model": self.remote_name,
            "sampling": self.sampling.model_dump(exclude_none=True),
            "extra_body": redaction.hide_secret_fields(self.extra_body),
            "vision": self.vision,
        }

    def describe(self) -> Json:
        """The whole configuration, with no secrets."""
        return {
            "name": self.name,
            **self.identity(),
            "endpoint": self.endpoint,
            "api_key_env": self.key_variable,
            "headers": sorted(self.headers),
            "stream": self.stream,
            "max_tools": self.max_tools,
            "prices": self.prices.model_dump(exclude_none=True) if self.prices else None,
        }

    def redact(self, text: str) -> str:
        return redaction.redact(text, self.secrets)

    def _listing(self) -> Listing | None:
        return find_listing(self.remote_name, self.endpoint, self.price_list) if self.price_list else None


def resolve_model(name: str, settings: Settings, *, need_key: bool = True) -> ModelSpec:
    entry = settings.models.get(name, ModelEntry())
    table = f"{settings.path}: models.{name}"
    provider, remote_name = _find_provider(name, settings)
    if clash := _OWN_FIELDS.intersection(entry.extra_body):
        raise UsageError(f"{table}.extra_body cannot set {min(clash)}, which Deskwork fills in.")

    variables = _Variables(name, settings.environ, required=need_key)
    base_url = _base_url(entry, provider, variables, table)
    key_variable, key = _key(entry, provider, variables, table)
    if key and provider.dialect != "anthropic" and redaction.basic_credentials(base_url):
        raise UsageError(f"{name} has both {key_variable} and a password in its URL. Only one can be sent.")
    headers = _headers(entry, variables, table)
    route = find_route(base_url, settings)

    filled_in = [variables.read(name) for text in entry.headers.values() for name in _VARIABLE.findall(text)]
    secrets = [
        key,
        *filled_in,
        *redaction.header_secrets(headers),
        *redaction.field_secrets(entry.extra_body),
    ]
    for url in filter(None, (base_url, route.proxy)):
        secrets += redaction.url_secrets(url)
    return ModelSpec(
        name=name,
        dialect=provider.dialect,
        remote_name=remote_name,
        base_url=base_url,
        key=key,
        key_variable=key_variable,
        headers=headers,
        secrets=tuple(filter(None, secrets)),
        route=route,
        sampling=Sampling(**entry.model_dump(include=set(Sampling.model_fields))),
        extra_body=entry.extra_body,
        stream=entry.stream,
        vision=entry.vision,
        max_tools=entry.max_tools or (None if provider.dialect == "anthropic" else OPENAI_MAX_TOOLS),
        retries=entry.retries,
        backoff=entry.backoff,
        prices=entry.prices,
        price_list=provider.price_list,
    )


@dataclass(frozen=True, slots=True)
class _Variables:
    """The environment as one model reads it."""

    model: str
    environ: Mapping[str, str]
    required: bool

    def read(self, name: str, *, optional: bool = False) -> str:
        value = self.environ.get(name, "").strip()
        if not value and self.required and not optional:
            raise UsageError(f"{self.model} needs {name}. Set it in the environment or in a .env file.")
        return value

    def fill(self, text: str) -> str:
        return _VARIABLE.sub(lambda found: self.read(found[1]), text).strip()


def _find_provider(name: str, settings: Settings) -> tuple[Provider, str]:
    entry = settings.models.get(name)
    prefix, slash, remote_name = (entry.model if entry and entry.model else name).partition("/")
    if prefix in PROVIDERS and remote_name.strip():
        return PROVIDERS[prefix], remote_name.strip()
    form = f"PROVIDER/NAME, where PROVIDER is one of {', '.join(PROVIDERS)}"
    near = did_you_mean(prefix.lower(), PROVIDERS) if slash and prefix not in PROVIDERS else ""
    if entry:
        raise UsageError(f"{settings.path}: models.{name}.model should be {form}.{near}")
    near = near or did_you_mean(name, settings.models)
    raise UsageError(f"There is no model {name!r}. Give a name from {SETTINGS_FILE}, or {form}.{near}")


def _base_url(entry: ModelEntry, provider: Provider, variables: _Variables, table: str) -> URL:
    variable = f"{provider.prefix}_BASE_URL"
    if entry.base_url:
        url = parse_url(variables.fill(entry.base_url), f"{table}.base_url")
    else:
        url = parse_url(variables.read(variable, optional=True) or provider.base_url, variable)
    path = _PASTED_ROUTE.sub("", url.path, count=1)
    # Anthropic's base URL is usually given without its version, and local servers' often are.
    if (provider.dialect == "anthropic" and not path.endswith("/v1")) or not (path or provider.needs_key):
        path += "/v1"
    return url.with_path(path, keep_query=True)


def _key(entry: ModelEntry, provider: Provider, variables: _Variables, table: str) -> tuple[str | None, str]:
    """The variable that holds the key, and the key."""
    # A provider's key goes to an endpoint from deskwork.toml only if the table asks for it.
    if entry.base_url and not entry.api_key_env:
        return None, ""
    variable = entry.api_key_env or f"{provider.prefix}_API_KEY"
    # People paste the key itself here, and "needs VARIABLE" would then print it.
    if variable not in variables.environ and not (variable.isidentifier() and variable.isupper()):
        raise UsageError(f"{table}.api_key_env should be the name of a variable, such as MY_API_KEY.")
    key = variables.read(variable, optional=not (provider.needs_key or entry.api_key_env))
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{variable} holds a character that no key has. Copy it again, with plain quotes.")
    return variable, key


def _headers(entry: ModelEntry, variables: _Variables, table: str) -> dict[str, str]:
    headers = {header: variables.fill(value) for header, value in entry.headers.items()}
    for header, value in headers.items():
        if not (_HEADER_NAME.fullmatch(header) and value.isprintable()):
            raise UsageError(f"{table}.headers.{header} holds a character that a header cannot.")
    return headers
