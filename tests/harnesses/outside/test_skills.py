from deskwork.tasks import simulation
from tests.harnesses.outside.test_running import run, shell
from tests.model_server import Say, in_turn

RECIPE = 'skills_link = "own/skills"\nskills_manifest = "own/skill.json"'


def test_a_harness_finds_the_skills_in_its_own_place_and_edits_the_workspaces(monkeypatch):
    fill = simulation.fill
    monkeypatch.setattr(simulation, "fill", lambda place, _: fill(place, {"skills/post/SKILL.md": b"old "}))
    look = shell("echo new >> ~/own/skills/post/SKILL.md; cat skills/post/SKILL.md ~/own/skill.json")
    _, requests = run(in_turn(look, Say("Done.")), extra=RECIPE)
    assert 'old new\n{"skills":{"post":{"enabled":true}}}' in [
        message["content"] for message in requests[-1].body["messages"]
    ]


def test_a_task_without_skills_leaves_the_harness_as_it_is():
    _, requests = run(in_turn(shell("test -e ~/own || echo absent"), Say("Done.")), extra=RECIPE)
    assert requests[-1].body["messages"][-1]["content"] == "absent"
