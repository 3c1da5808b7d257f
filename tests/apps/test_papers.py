import re
from dataclasses import replace
from datetime import date

import pytest

from deskwork.apps import papers
from deskwork.config.errors import AuthoringError
from deskwork.world import ToolError

STUDY = papers.Study("ergonomics", 0, 2, 1, "randomised", "industry", 1204, 12, -74, 30, 120_000)


@pytest.fixture
def ann(office):
    return office.staff()[0]


@pytest.fixture
def planted(office):
    """A preprint, its published version, and a paper that cites the latter."""
    ctx = office.ctx
    author = {"affiliation": "Wexcombe", "field": "ergonomics"}
    team = [
        ctx.db.insert(papers.authors, name=f"{given} {family}", given=given, family=family, **author)
        for given, family in [("Una", "Voss"), ("Max", "Zeller")]
    ]
    (draft,) = papers.publish(ctx, papers.Manuscript(STUDY, team, date(2024, 1, 5), is_preprint=True))
    (final,) = papers.publish(ctx, papers.Manuscript(STUDY, team, date(2025, 1, 5), preprint_id=draft["id"]))
    null = replace(STUDY, effect=12, serial=120_001)
    (later,) = papers.publish(ctx, papers.Manuscript(null, team[:1], date(2026, 1, 5), [final]))
    return draft["id"], final["id"], later["id"]


def test_search_filters_and_versions_point_at_each_other(office, ann, planted):
    draft, final, later = planted

    def found(**filters):
        return [item["id"] for item in office.call(ann, "papers_search", **filters)["items"]]

    assert found(query="Voss desks") == [later, final, draft]
    assert found(query="Voss", is_preprint=False, until="2025-01-05") == [final]
    assert found(query="Voss", sort="most_cited")[0] == final
    assert found(doi="https://doi.org/10.5555/PRE.2024.120000") == [draft]
    assert found(query="Voss", field="pricing") == []
    assert office.call(ann, "papers_get_paper", paper_id=draft)["published_version_id"] == final
    papers.retract(office.ctx, final, date(2026, 2, 1))
    paper = office.call(ann, "papers_get_paper", paper_id=final)
    assert paper["preprint_id"] == draft and "coding error" in paper["retraction_notice"]
    assert found(author_id=paper["author_ids"][1]) == [final, draft]
    author = office.call(ann, "papers_get_author", author_id=paper["author_ids"][0])
    assert (author["papers"], author["citations"], author["h_index"]) == (3, 1, 1)


def test_the_text_states_the_facts_and_quotes_what_it_cites(office, ann, planted):
    _, final, later = planted
    finding = "Back pain was 7.4% lower with sit-stand desks (95% CI -10.4% to -4.4%)."
    assert finding in office.call(ann, "papers_get_paper", paper_id=final)["abstract"]
    _, method, results, _, funding = office.call(ann, "papers_read", paper_id=final)
    assert "1,204 workers" in method["text"] and finding in results["text"] and "sells" in funding["text"]
    assert "-7.4% [1]" in office.call(ann, "papers_read", paper_id=later, section="introduction")[0]["text"]
    assert "not significant" in office.call(ann, "papers_get_paper", paper_id=later)["abstract"]
    (reference,) = office.call(ann, "papers_list_references", paper_id=later)
    assert (reference["number"], reference["id"]) == (1, final)
    assert office.call(ann, "papers_list_citing_papers", paper_id=final)["items"][0]["id"] == later
    with pytest.raises(AuthoringError, match="earlier"):
        papers.publish(
            office.ctx,
            papers.Manuscript(STUDY, [], date(2020, 1, 1), [reference | {"published_on": date(2025, 1, 5)}]),
        )


@pytest.mark.parametrize(
    ("style", "start", "end"),
    [
        (
            "apa",
            "Voss, U., & Zeller, M. (2025). The",
            "Work, 22, 10–18. https://doi.org/10.5555/erg.2025.120000",
        ),
        ("mla", 'Voss, Una, and Max Zeller. "The', 'centres." Posture and Work, vol. 22, 2025, pp. 10–18.'),
        ("gost", "Voss U., Zeller M. The", "Work. 2025. Т. 22. С. 10–18. DOI: 10.5555/erg.2025.120000."),
        (
            "gbt",
            "Voss U, Zeller M. The",
            "[J]. Posture and Work, 2025, 22: 10–18. DOI:10.5555/erg.2025.120000.",
        ),
        ("bibtex", "@article{erg.2025.120000,\n  author = {Voss, Una and Zeller, Max},", "120000}\n}"),
    ],
)
def test_a_citation_in_each_style(office, ann, planted, style, start, end):
    citation = office.call(ann, "papers_cite", paper_id=planted[1], style=style)
    assert citation.startswith(start) and citation.endswith(end)
    assert "None" not in office.call(ann, "papers_cite", paper_id=planted[0], style=style)


def test_a_reading_list_is_private_and_the_same_however_it_was_filled(office, ann, planted):
    draft, final, later = planted
    key = office.call(ann, "papers_create_reading_list", name="Desks", paper_ids=[later, draft, later])["id"]
    office.call(ann, "papers_update_reading_list", list_id=key, add=[final], remove=[draft])
    assert office.call(ann, "papers_list_reading_lists")["items"][0]["paper_ids"] == [final, later]
    for person, tool, arguments, why in [
        (ann, "papers_create_reading_list", {"name": "desks"}, "that name"),
        (ann, "papers_update_reading_list", {"list_id": key, "add": [5]}, "no paper"),
        (ann, "papers_update_reading_list", {"list_id": key, "remove": [draft]}, "not on this list"),
        (office.staff()[1], "papers_delete_reading_list", {"list_id": key}, "no reading list"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(person, tool, **arguments)
    office.call(ann, "papers_delete_reading_list", list_id=key)
    assert office.call(ann, "papers_list_reading_lists")["total"] == 0


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_literature_is_consistent(office):
    db = office.world.db
    index = {row["id"]: row for row in db.all(papers.papers.where())}
    links = db.all(papers.citations.where())
    assert len({row["doi"] for row in index.values()}) == len(index) > 280
    assert len({row["title"] for row in index.values()}) == sum(not r["preprint_id"] for r in index.values())
    assert all(index[link["cited"]]["published_on"] < index[link["citing"]]["published_on"] for link in links)
    assert sum(row["cited_by"] for row in index.values()) == len(links)
    for row in index.values():
        assert (row["retracted_on"] or row["published_on"]) < office.ctx.today
        assert str(row["study"]["sample_size"]) in re.sub(r"[,\s]", "", row["abstract"])
