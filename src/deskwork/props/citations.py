"""Sites to plant on the web, and checks on which of their pages the agent cites."""

import re
from dataclasses import dataclass

from deskwork.apps import web
from deskwork.config.errors import AuthoringError
from deskwork.documents import Value
from deskwork.grading.facts import Fact, Sighting
from deskwork.grading.matches import Match
from deskwork.grading.setting import Setting
from deskwork.tasks.stage import Stage

# A bare domain names a site and cites no page, so a link has a scheme or a path.
_LINK = re.compile(
    r"(?<![\w@.-])(https?://)?(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,63}(?(1)|(?=/\w))(?:/[\w./%#?=&-]*)?",
    re.ASCII | re.IGNORECASE,
)


class Site:
    """A new site, whose home page lists its pages in the order in which they were planted."""

    def __init__(self, stage: Stage, domain: str, name: str) -> None:
        self.home = web.publish_site(stage.context, domain, name)
        self._stage, self._name = stage, name
        self._contents: list[str] = []

    def page(self, path: str, key: str, day: int, /, **facts: object) -> str:
        """Plant a page from the phrases `key.title` and `key.body`, and return its address."""
        stage, url = self._stage, f"{self.home}/{path}"
        title, body = (stage.worded(f"{key}.{part}", **facts) for part in ("title", "body"))
        web.publish_page(stage.context.at(stage.moment(day, 9)), url, title, body)
        self._contents.append(f"- [{title}]({url})")
        web.publish_page(stage.context, self.home, self._name, "\n".join(self._contents), listed=False)
        return url


@dataclass(frozen=True)
class _Citation(Fact):
    urls: tuple[str, ...]

    def __str__(self) -> str:
        return " or ".join(self.urls)

    def sightings(self, text: str, setting: Setting) -> list[Sighting]:
        found = ((match, _address(match)) for match in _LINK.finditer(text))
        return [Sighting(*match.span(), url, url in self.urls) for match, url in found]

    def fills(self, value: Value, setting: Setting) -> bool:
        return {sighting.is_it for sighting in self.sightings(str(value), setting)} == {True}

    def resembles(self, value: Value, setting: Setting) -> bool:
        return bool(links_in(str(value)))


def links_in(text: str) -> list[str]:
    """The web addresses in a text, in order, each in its one spelling."""
    return [_address(match) for match in _LINK.finditer(text)]


def citation(*urls: str) -> Fact:
    """For a cell: a link to one or more of these pages, and to no other."""
    if not urls:
        raise AuthoringError("A citation needs at least one page that supports it.")
    return _Citation(tuple(web.canonical(url).lower() for url in urls))


def citing(*urls: str) -> Match:
    """The same for a message. Its request must say that no other link belongs there."""
    fact = citation(*urls)
    return Match(
        f"linking only to {fact}",
        lambda text, setting: None if fact.fills(text, setting) else "",
        fact.resembles,
    )


def _address(link: re.Match[str]) -> str:
    return web.canonical(link[0].rstrip(".?")).lower()
