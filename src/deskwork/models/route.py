"""The way to a server: which proxy to go through and which certificates to trust."""

import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from pathlib import Path

from yarl import URL

from deskwork.config.errors import UsageError
from deskwork.config.settings import Settings

_CA_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


@dataclass(frozen=True, slots=True)
class Route:
    proxy: URL | None = field(default=None, repr=False)
    authorities: Mapping[str, Path] = field(default_factory=dict)
    """Certificates to trust beside the system's, by the variable that named them."""

    def ssl_context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        for variable, path in self.authorities.items():
            try:
                context.load_verify_locations(*((None, path) if path.is_dir() else (path, None)))
            except OSError:
                raise UsageError(f"{variable} names {path}, which is not a readable PEM file.") from None
            # Python 3.13 turned on strict checks that many company authorities fail.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context


def find_route(url: URL, settings: Settings) -> Route:
    proxy = _proxy_for(url, settings.environ)
    if url.scheme != "https" and not (proxy and proxy.scheme == "https"):
        return Route(proxy)
    named = {name: value for name in _CA_VARIABLES if (value := settings.environ.get(name))}
    return Route(proxy, {name: settings.folder / Path(value).expanduser() for name, value in named.items()})


def parse_url(text: str, source: str) -> URL:
    """The error names `source` and not the text, which may hold a password."""
    with suppress(ValueError):
        url = URL(text.strip())
        if url.scheme in ("http", "https") and url.host:
            return url
    raise UsageError(f"{source} should be a URL that starts with http:// or https://.")


def _proxy_for(url: URL, environ: Mapping[str, str]) -> URL | None:
    exempt = environ.get("no_proxy") or environ.get("NO_PROXY", "")
    if any(_covers(entry, url) for entry in exempt.lower().replace(",", " ").split()):
        return None
    for variable in (f"{url.scheme}_proxy", f"{url.scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY"):
        if proxy := environ.get(variable, "").strip():
            return parse_url(proxy if "://" in proxy else f"http://{proxy}", variable)
    return None


def _covers(entry: str, url: URL) -> bool:
    host = url.host or ""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry.strip("[]"), strict=False)
    domain = entry.removesuffix(f":{url.port}").lstrip("*.")
    return entry == "*" or host == domain or host.endswith(f".{domain}")
