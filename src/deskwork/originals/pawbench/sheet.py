"""Reading a task's file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from deskwork.config.errors import UsageError
from deskwork.config.text_files import read_text
from deskwork.originals.shapes import from_yaml
from deskwork.tasks.judging import Criterion, Judging

_NAMES = "Prompt|Expected Behavior|Grading Criteria|Automated Checks|LLM Judge Rubric|Additional Notes"
_HEADING = re.compile(rf"##\s+({_NAMES})\s*")
_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})([^`]*)")
_PARTS = re.compile(r"---\s*\n(.*?)\n---\s*\n(.*)", re.DOTALL)
_GRADER = re.compile(r"```python\s*\n(.*?)\n\s*```", re.DOTALL)
_CRITERION = re.compile(r"^#{3,} *(?:Criterion \d+: *)?(.+?) *\(Weight: *(\d+(?:\.\d+)?)%\) *$", re.MULTILINE)
_CAPABILITIES = {
    "Tool_Use": "tool-use",
    "Planning": "planning",
    "Logic_Reasoning": "reasoning",
    "Self_Verification": "self-verification",
    "Code_Manipulation": "code",
    "Math_Computation": "maths",
    "Skill_Use": "skills",
}


class Written(BaseModel):
    path: str
    content: str


class Copied(BaseModel):
    source: str
    dest: str


class Weights(BaseModel):
    automated: NonNegativeFloat = 0.5
    llm_judge: NonNegativeFloat = 0.5


class FrontMatter(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = ""
    category: str = ""
    grading_type: Literal["automated", "llm_judge", "hybrid"] = "automated"
    grading_weights: Weights | None = None
    workspace_files: list[Written | Copied] | None = None
    labels: dict[str, Any] | None = None


@dataclass(frozen=True)
class Sheet:
    name: str
    front: FrontMatter
    sections: dict[str, str]

    @property
    def grader(self) -> str:
        found = _GRADER.search(self.sections.get("Automated Checks", ""))
        return found[1] if found and self.front.grading_type != "llm_judge" else ""

    @property
    def labels(self) -> dict[str, Any]:
        """Under Deskwork's names, so that one slice serves both."""
        own = self.front.labels or {}
        modality = own.get("modality")
        if isinstance(modality, dict):
            modality = next(iter(modality.get("channels") or ()), modality.get("type"))
        labels = {
            "domain": str(own.get("scenario") or self.front.category).partition("/")[0],
            "capabilities": [
                _CAPABILITIES.get(str(name), str(name)) for name in own.get("capabilities") or ()
            ],
            "complexity": own.get("complexity"),
            "modality": modality,
            "environment": own.get("environment"),
            "grading": self.front.grading_type,
        }
        return {
            key: value if isinstance(value, list) else str(value) for key, value in labels.items() if value
        }

    @property
    def judging(self) -> Judging | None:
        kind, weights = self.front.grading_type, self.front.grading_weights or Weights()
        if kind == "automated" or (kind == "hybrid" and not weights.llm_judge):
            return None
        rubric = self.sections.get("LLM Judge Rubric") or self.sections.get("Grading Criteria", "")
        preamble, *parts = _CRITERION.split(rubric)
        criteria = [
            Criterion(name=name, text=text.strip() or name, weight=float(weight))
            for name, weight, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            if float(weight)
        ]
        expected = self.sections.get("Expected Behavior", "")
        return Judging(
            tuple(criteria or [Criterion(name="Rubric", text=rubric or "The request is carried out.")]),
            share=weights.llm_judge / ((weights.automated + weights.llm_judge) or 1),
            alone=kind == "llm_judge",
            background=f"{expected}\n\n{preamble if criteria else ''}".strip(),
        )


def read_sheet(path: Path) -> Sheet | None:
    """None for a file with no front matter, such as a README."""
    if not (parts := _PARTS.match(read_text(path))):
        return None
    sheet = Sheet(path.stem, from_yaml(FrontMatter, parts[1], path), _sections(parts[2]))
    if not sheet.sections.get("Prompt"):
        raise UsageError(f"{path} has no `## Prompt` section.")
    return sheet


def _sections(body: str) -> dict[str, str]:
    """Only a known name outside a code fence opens a section, since a prompt may have headings of its own."""
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    fence = ""
    for line in body.split("\n"):
        if not fence and (heading := _HEADING.fullmatch(line)):
            lines = sections[heading[1]] = []
            continue
        lines.append(line)
        if mark := _FENCE.fullmatch(line):
            if not fence:
                fence = mark[1]
            elif mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
    return {name: "\n".join(lines).strip() for name, lines in sections.items()}
