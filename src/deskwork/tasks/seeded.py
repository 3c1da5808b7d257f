"""A built-in task: a scenario, a seed and a language."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from deskwork.language.codes import Lang
from deskwork.tasks.info import TaskInfo
from deskwork.tasks.judging import Judging
from deskwork.tasks.origins import Origin
from deskwork.tasks.scenario import Source

if TYPE_CHECKING:
    from deskwork.grading.outcome import Outcome
    from deskwork.grading.verdict import Verdict
    from deskwork.tasks.plan import Plan
    from deskwork.tasks.protocols import Confinement, Preview, Provenance
    from deskwork.tasks.simulation import Simulation
    from deskwork.world import Tool


@dataclass(frozen=True, repr=False)
class SeededTask:
    """It is light: the world is loaded and the scenario arranged only when something needs them."""

    source: Source
    seed: int
    lang: Lang
    all_apps: bool = False

    def __repr__(self) -> str:
        return f"<Task {self.id}>"

    @property
    def id(self) -> str:
        return self.source.task_id(self.seed, self.lang)

    @property
    def info(self) -> TaskInfo:
        card = self.source.card
        return TaskInfo(
            id=self.id,
            suite=self.source.suite,
            scenario=self.source.name,
            seed=self.seed,
            lang=self.lang,
            split=card.split,
            apps=list(dict.fromkeys(name.partition(":")[0] for name in card.apps)),
            labels=card.labels.model_dump(),
            minutes=card.minutes,
            price_usd=card.price_usd,
            value_basis=card.value_basis,
        )

    @property
    def plan(self) -> "Plan":
        from deskwork.tasks.plan import build_plan

        plan = build_plan(self.source, self.seed, self.lang)
        return replace(plan, tools=self.tools) if self.all_apps else plan

    @property
    def system_prompt(self) -> str:
        return self.plan.system_prompt

    @property
    def instruction(self) -> str:
        return self.plan.script.messages[0].text

    @property
    def tools(self) -> "tuple[Tool, ...]":
        from deskwork.tasks.toolboxes import every_tool, tools_for

        return every_tool(self.source) if self.all_apps else tools_for(self.source)

    @property
    def provenance(self) -> "Provenance":
        return self.plan.provenance

    @property
    def preview(self) -> "Preview":
        from deskwork.grading.collateral import NO_DAMAGE, NO_STRAYS, STRAY_WEIGHT
        from deskwork.tasks.protocols import Preview

        script = self.plan.script
        rubric = f"{self.plan.rubric}\n[gate] {NO_DAMAGE}\n[penalty {STRAY_WEIGHT} each] {NO_STRAYS}"
        return Preview(script.files, rubric, script.messages[1:], script.branch or "none")

    @property
    def began(self) -> datetime:
        return self.plan.state.now

    @property
    def origin(self) -> Origin | None:
        return self.source.origin

    @property
    def judging(self) -> Judging | None:
        criteria = self.source.card.criteria
        return Judging(tuple(criteria)) if criteria else None

    def obstacles(self) -> list[str]:
        return []

    def with_all_apps(self) -> "SeededTask":
        return replace(self, all_apps=True)

    def open(self, confinement: "Confinement") -> "Simulation":
        if self.origin:
            confinement = replace(confinement, hidden=(*confinement.hidden, self.origin.path))
        return self.source.simulation(self.plan, confinement)

    def grade(self, outcome: "Outcome") -> "Verdict":
        from deskwork.documents.threads import prepare_thread
        from deskwork.grading.work import Work

        prepare_thread()
        plan = self.plan
        return plan.rubric.grade(Work(outcome, plan.setting))
