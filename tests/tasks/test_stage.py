from dataclasses import dataclass, replace

import pytest

import deskwork
from deskwork.authoring import AuthoringError, Rubric, Scenario, answer, containing, mail, must
from deskwork.tasks.scenario import Source


def task_with(prepare):
    """A task with the words of club-costs, and another arrangement."""

    class Other(Scenario):
        def arrange(self, stage):
            stage.user = stage.cast.colleague()
            prepare(stage)
            return Rubric(must("answers", 1, answer(containing("done"))))

    @dataclass(frozen=True)
    class OtherSource(Source):
        scenario = Other()

    (task,) = deskwork.list_tasks("errands/club-costs/0/en")
    return replace(task, source=OtherSource(task.source.suite, task.source.path, task.source.module))


def test_what_happens_later_comes_with_the_clock_and_is_not_the_agents_doing():
    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        user = stage.user.email
        stage.later(
            45, "a mail comes", lambda ctx: mail.post(ctx.as_user(user), mail.Letter([user], "Late", ""))
        )

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        arrived = []
        for _ in range(2):
            episode.call("clock_wait", minutes=30)
            arrived.append(episode.call("mail_search", since="2026-06-10", folder="inbox")["total"])
        assert arrived == [0, 1] and episode.grade("done").passed


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda stage: None, "never calls `stage.ask`"),
        (lambda stage: stage.ask(sport="x", since=stage.today, total=5), "does not say total"),
        (lambda stage: stage.cast.colleagues(30, "legal"), "Nobody is left"),
    ],
)
def test_a_mistake_in_arranging_is_named(prepare, message):
    with pytest.raises(AuthoringError, match=message):
        deskwork.Episode(task_with(prepare))
