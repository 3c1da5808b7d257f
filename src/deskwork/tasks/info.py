"""What is known of a task without building it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from deskwork.config.toml_files import TomlTable
from deskwork.language.codes import Lang

Split = Literal["train", "dev", "test", "challenge"]
Capability = Literal["tool-use", "planning", "reasoning", "self-verification", "code", "maths", "skills"]


class Labels(TomlTable):
    domain: str
    capabilities: list[Capability]
    complexity: Literal["L1", "L2", "L3"]
    modality: Literal["text", "image", "video"] = "text"
    environment: Literal["closed", "open"] = "closed"
    intent: Literal["create", "edit", "act", "answer"]
    output: Literal["xlsx", "docx", "pptx", "pdf", "files", "records", "answer"]


@dataclass(frozen=True)
class TaskInfo:
    """The fields of `deskwork tasks --json`, which every result repeats."""

    id: str
    suite: str
    scenario: str
    seed: int
    lang: Lang
    split: Split
    apps: list[str]
    labels: Mapping[str, Any]
    minutes: float
    price_usd: float
    value_basis: str
