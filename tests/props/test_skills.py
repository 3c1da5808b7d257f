from datetime import date
from types import SimpleNamespace

import pytest
import yaml

import deskwork
from deskwork.authoring import AuthoringError
from deskwork.grading.outcome import Outcome
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.props.skills import is_skill, plant_skill
from tests.tasks.test_stage import task_with

PHRASES = {"description": "Use when: a box is sent. " * 9 + "Коробка", "body": "Run `scripts/go.py`."}


def task_with_skill(name="post-box"):
    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        worded = SimpleNamespace(words=lambda key: PHRASES[key.partition(".")[2]], file=stage.file)
        plant_skill(worded, name, {"scripts/go.py": "print(1)"})

    return task_with(prepare)


def test_a_planted_skill_is_in_the_workspace_and_the_prompt_says_where():
    with deskwork.Episode(task_with_skill()) as episode:
        _, front, body = (episode.workspace / "skills/post-box/SKILL.md").read_text().split("---\n")
        assert yaml.safe_load(front) == {"name": "post-box", "description": PHRASES["description"]}
        assert len(front.splitlines()) == 2 and body.strip() == PHRASES["body"]
        assert (episode.workspace / "skills/post-box/scripts/go.py").is_file()
        assert "skills/" in episode.system_prompt
    assert "skills/" not in deskwork.list_tasks("errands/club-costs/0/en")[0].system_prompt


def test_a_name_that_harnesses_would_refuse_is_the_authors_mistake():
    with pytest.raises(AuthoringError, match="the name"):
        task_with_skill("Post_Box").plan  # noqa: B018


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("---\nname: a-b\ndescription: Does it.\n---\nRun go.py", True),
        (
            "\ufeff---\r\nname: 'a-b'\r\ndescription: >\r\n  Does\r\n  it.\r\nx: 2026-13-45\r\n---\r\ngo.py",
            True,
        ),
        ("name: a-b\ndescription: Does it.\nRun go.py", False),
        ("---\nname: other\ndescription: Does it.\n---\nRun go.py", False),
        ("---\nname: a-b\n---\nRun go.py", False),
        ("---\nname: a-b\ndescription: Use when: asked\n---\nRun go.py", False),
        ("---\nname: a-b\ndescription: Runs go.py\n---\n", False),
        ('---\nname: "\\UFFFFFFFF"\n---\ngo.py', False),
        pytest.param("---\n" + "[" * 2000 + "\n---\ngo.py", False, id="deep"),
    ],
)
def test_a_written_skill_needs_front_matter_and_instructions(text, valid):
    work = Work(Outcome(files={"skills/a-b/SKILL.md": text.encode()}), Setting(None, date(2026, 6, 10)))
    assert is_skill("a-b", naming="go.py")(work).ok is valid
