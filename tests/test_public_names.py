import inspect
import re

import pytest

import deskwork
from deskwork import authoring
from tests.public_names import CLASSES, DOCS, MODULES, current, internal, members, released


def words_in_code(*pages):
    text = "\n".join((DOCS / page).read_text(encoding="utf-8") for page in pages)
    prose = text.partition("\n## Members")[0]  # That section only lists.
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`[^`\n]*`", prose))))


@pytest.mark.parametrize(
    ("home", "pages"),
    [
        ("deskwork", ["api.md"]),
        ("authoring", ["authoring.md", "document-checks.md", "harnesses.md"]),
        ("build", ["builders.md"]),
    ],
)
def test_every_public_name_is_described(home, pages):
    assert set(MODULES[home].__all__) - words_in_code(*pages) == set()


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_every_member_is_described_or_called_internal(cls):
    assert members(cls) - internal(cls) - words_in_code(CLASSES[cls][0], "api.md") == set()
    assert {name.partition("(")[0] for name in internal(cls)} <= {*members(cls), "__init__"}


def test_the_page_lists_every_class_and_authoring_exports_no_other_module():
    exported = [getattr(module, name) for module in (deskwork, authoring) for name in module.__all__]
    classes = {thing for thing in exported if inspect.isclass(thing) and members(thing)}
    assert classes - CLASSES.keys() == set()
    assert [thing for thing in exported if inspect.ismodule(thing)] == [authoring.build]


def test_no_released_name_or_argument_is_gone():
    assert released() - current() == set(), "Users' scripts need these."
    assert current() - released() == set(), "Run `make pins` to promise these."
