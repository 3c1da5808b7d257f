"""What holds for all tools alike."""

import re
from pathlib import Path

import jsonschema
import pytest

from deskwork.apps import APPS, base_world, people
from deskwork.config.jsontext import dumps
from deskwork.world import Draws, ToolError
from deskwork.world.world import World
from tests.apps.office import TOOLS

RUN_CODE = ("python_run", "shell_run")
ODD_TEXTS = ["", " ", "x", "'; DROP TABLE x; --", '"(*', "../..", "\0", "\ud800", "名" * 600, "2026-06-15",
             "0001-01-01", "2199-12-31T23:59", "2026-06-15T10:00+23:59", "a.xlsx", "inbox"]  # fmt: skip
ODD_NUMBERS = [0, 1, 2, -1, 12.5, 0.001, 2026, 10**30, 1e308, float("nan"), True]


def schemas_in(schema):
    yield schema
    for child in [
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", []),
        *filter(None, [schema.get("items")]),
    ]:
        yield from schemas_in(child)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_its_schema_suits_every_provider(tool):
    assert re.fullmatch("[a-z]+_[a-z_]+", tool.name) and 10 < len(tool.description) <= 1024
    jsonschema.Draft202012Validator.check_schema(tool.parameters)
    jsonschema.Draft202012Validator.check_schema(tool.returns)
    for schema in schemas_in(tool.parameters):
        assert not {"$ref", "$defs", "prefixItems", "allOf", "oneOf", "const"} & set(schema)
        assert "anyOf" in schema or (schema["type"] != "array" or "items" in schema)


def draw_value(schema, draws, office):
    if draws.chance(0.05):
        return draws.pick([None, {}, [[]], *ODD_TEXTS, *ODD_NUMBERS])
    if "enum" in schema:
        return draws.pick(schema["enum"])
    match draws.pick(schema.get("anyOf", [schema])):
        case {"type": "object", "properties": fields} as chosen:
            needed = chosen.get("required", [])
            return {
                n: draw_value(f, draws, office) for n, f in fields.items() if n in needed or draws.chance(0.3)
            }
        case {"type": "array", "items": items}:
            return [draw_value(items, draws, office) for _ in range(draws.integer(0, 2))]
        case {"type": "string", "format": "date"}:
            return draws.pick(["2026-06-15", "2026-07-01", "1900-01-01", "2199-12-31"])
        case {"type": "string"}:
            return draws.pick(ODD_TEXTS if draws.chance(0.6) else [p.email for p in office.staff()[:12]])
        case {"type": "boolean"}:
            return draws.chance(0.5)
    return draws.pick(ODD_NUMBERS)


@pytest.mark.parametrize(
    "tool", [t for t in TOOLS.values() if t.name not in RUN_CODE], ids=lambda tool: tool.name
)
def test_any_arguments_give_a_result_or_a_refusal_that_changes_nothing(office, tool):
    draws, user = Draws(tool.name), office.staff("hr")[0]
    for _ in range(25):
        arguments = draw_value(tool.parameters, draws, office)
        before = len(office.world.db.journal), list(office.workspace.walk())
        try:
            result = office.call(user, tool.name, **arguments if isinstance(arguments, dict) else {})
        except ToolError as error:
            assert str(error) and (len(office.world.db.journal), list(office.workspace.walk())) == before
        else:
            jsonschema.validate(result, tool.returns)
            assert dumps(result) and (tool.writes or len(office.world.db.journal) == before[0])


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        (
            "mail_search",
            {"qurey": "rent"},
            "There is no `qurey`. Did you mean query? It takes: query, folder",
        ),
        ("mail_read", {}, "`mail_id` is required"),
        ("mail_read", {"mail_id": "first"}, '`mail_id`: Input should be a valid integer.* \\(got "first"\\)'),
        ("mail_read", {"mail_id": 5}, "There is no mail with id 5. Find it with mail_search"),
        ("mail_search", {"since": "last week"}, "`since`: must be written like 2026-06-15"),
        ("mail_send", {"to": ["Anna"], "subject": "", "body": ""}, "`to.0`: must be one e-mail address"),
        ("pay_send", {"to": "a@b.example", "amount": 1.005}, "`amount`: must have at most two decimals"),
    ],
)
def test_a_bad_call_says_what_to_fix(office, tool, arguments, message):
    with pytest.raises(ToolError, match=message.replace("?", r"\?")):
        office.call(office.staff()[0], tool, **arguments)


def test_nulls_and_lists_sent_as_text_are_understood(office):
    ann, bob = office.staff()[:2]
    sent = office.call(ann, "mail_send", to=f'["Bob <{bob.email.upper()}>"]', cc=None, subject=2026, body="x")
    assert (sent["to"], sent["subject"]) == ([bob.email], "2026")


def test_the_company_is_the_same_in_every_language():
    def shape(lang):
        world = World(base_world(lang).state)
        ctx, tables = (
            world.context(),
            world.db.all("SELECT name FROM sqlite_schema WHERE name NOT LIKE '%search%' AND type = 'table'"),
        )
        counts = [world.db.value(f"SELECT count(*) FROM {table['name']}") for table in tables]
        return counts, [(person.department, person.office, person.female) for person in people.everyone(ctx)]

    assert shape("en") == shape("ru") == shape("zh")


def test_every_tool_is_named_in_a_test_of_its_behaviour():
    """In full anywhere, or by its verb in its own app's tests."""
    here, named = Path(__file__), set()
    for path in set(here.parents[1].rglob("*.py")) - {here}:
        words = re.findall(r'"(\w+)"', path.read_text(encoding="utf-8"))
        named.update(
            words,
            (
                f"{app}_{word}"
                for app in (path.parent.name, path.stem.removeprefix("test_").split("_")[0])
                for word in words
            ),
        )
    assert sorted(set(TOOLS) - named) == []


def test_the_world_is_as_large_as_the_manual_says(office):
    tables = [table for app in APPS.values() for table in app.tables]
    rows = sum(office.ctx.db.value(f"SELECT count(*) FROM {table.name}") for table in tables)
    assert len(TOOLS) >= 460 and len(tables) >= 100 and rows >= 300_000
