from datetime import date
from typing import Literal

from pydantic import BaseModel

Discipline = Literal["recommenders", "forecasting", "materials", "ergonomics", "remote_work", "pricing"]
Part = Literal["introduction", "method", "results", "discussion", "funding"]


class PaperSummary(BaseModel):
    id: int
    title: str
    authors: list[str]
    venue: str
    published_on: date
    is_preprint: bool
    cited_by: int
    retracted_on: date | None


class Paper(PaperSummary):
    doi: str
    field: Discipline
    author_ids: list[int]
    volume: int | None
    pages: str | None
    abstract: str
    preprint_id: int | None
    published_version_id: int | None
    retraction_notice: str | None


class Reference(PaperSummary):
    number: int


class Section(BaseModel):
    heading: str
    text: str


class Author(BaseModel):
    id: int
    name: str
    affiliation: str
    field: Discipline
    papers: int
    citations: int
    h_index: int


class ReadingList(BaseModel):
    id: int
    name: str
    paper_ids: list[int]
