"""A paper's entry in a bibliography."""

from collections.abc import Callable, Sequence
from typing import Literal

from deskwork.apps.papers.reading import indexed
from deskwork.apps.papers.tables import app, authors
from deskwork.world import Context, Id, Row


@app.tool()
def cite(ctx: Context, paper_id: Id, style: Literal["apa", "mla", "gost", "gbt", "bibtex"] = "apa") -> str:
    """Get a paper's citation as plain text. It does not mention a retraction.

    Args:
        style: `gost` is the Russian GOST R 7.0.5, and `gbt` the Chinese GB/T 7714.
    """
    paper = indexed(ctx, paper_id)
    team = [ctx.db.get(authors, key) for key in paper["author_ids"]]
    return STYLES[style](paper | {"year": paper["published_on"].year}, team)


def _names(team: Sequence[Row], pattern: str) -> list[str]:
    """A Chinese name is never turned round or cut to an initial."""
    return [
        pattern.format(**author, initial=author["given"][0]) if " " in author["name"] else author["name"]
        for author in team
    ]


def _in_journal(paper: Row, pattern: str) -> str:
    return "" if paper["is_preprint"] else pattern.format(**paper)


def _apa(paper: Row, team: Sequence[Row]) -> str:
    *others, last = _names(team, "{family}, {initial}.")
    names = f"{', '.join(others)}, & {last}" if others else last
    place = paper["venue"] + _in_journal(paper, ", {volume}, {pages}")
    return f"{names} ({paper['year']}). {paper['title']}. {place}. https://doi.org/{paper['doi']}"


def _mla(paper: Row, team: Sequence[Row]) -> str:
    more = "" if len(team) == 1 else f", and {team[1]['name']}" if len(team) == 2 else ", et al"
    place = _in_journal(paper, "vol. {volume}, {year}, pp. {pages}") or paper["year"]
    return f'{_names(team, "{family}, {given}")[0]}{more}. "{paper["title"]}." {paper["venue"]}, {place}.'


def _gost(paper: Row, team: Sequence[Row]) -> str:
    names, place = (
        ", ".join(_names(team, "{family} {initial}.")),
        _in_journal(paper, " Т. {volume}. С. {pages}."),
    )
    return f"{names} {paper['title']} // {paper['venue']}. {paper['year']}.{place} DOI: {paper['doi']}."


def _gbt(paper: Row, team: Sequence[Row]) -> str:
    names = _names(team[:3], "{family} {initial}")
    if len(team) > 3:
        names.append("et al" if " " in team[0]["name"] else "等")
    place = f"{paper['venue']}, {paper['year']}{_in_journal(paper, ', {volume}: {pages}')}"
    kind = "EB/OL" if paper["is_preprint"] else "J"
    return f"{', '.join(names)}. {paper['title']}[{kind}]. {place}. DOI:{paper['doi']}."


def _bibtex(paper: Row, team: Sequence[Row]) -> str:
    entry = {
        "author": " and ".join(_names(team, "{family}, {given}")),
        "title": paper["title"],
        "howpublished" if paper["is_preprint"] else "journal": paper["venue"],
        "year": paper["year"],
        "volume": paper["volume"],
        "pages": _in_journal(paper, "{pages}").replace("–", "--"),
        "doi": paper["doi"],
    }
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in entry.items() if value)
    return f"@{'misc' if paper['is_preprint'] else 'article'}{{{paper['doi'].partition('/')[2]},\n{lines}\n}}"


STYLES: dict[str, Callable[[Row, Sequence[Row]], str]] = {
    "apa": _apa, "mla": _mla, "gost": _gost, "gbt": _gbt, "bibtex": _bibtex,
}  # fmt: skip
