import pytest

from deskwork.apps.memory import MAX_MEMORIES
from deskwork.world import ToolError


def texts(office, person, **filters):
    return [memory["text"] for memory in office.call(person, "memory_search", **filters)["items"]]


def test_a_memory_is_kept_changed_and_forgotten_and_none_of_it_is_the_agents_act(office):
    ann = office.staff()[0]
    seat = office.call(ann, "memory_save", text="Likes window seats")["id"]
    tea = office.call(ann, "memory_save", text="喜欢绿茶")["id"]
    assert office.call(ann, "memory_save", text=" 喜欢绿茶 ")["id"] == tea
    office.call(ann, "memory_update", memory_id=seat, text="Likes aisle seats")
    assert texts(office, ann) == ["Likes aisle seats", "喜欢绿茶"]
    assert (texts(office, ann, query="绿茶"), texts(office, ann, query="window")) == (["喜欢绿茶"], [])
    office.call(ann, "memory_forget", memory_id=tea)
    assert texts(office, ann) == ["Likes aisle seats"] and office.changes("agent") == []


def test_nobody_reaches_the_memories_of_another(office):
    ann, bob = office.staff()[:2]
    kept = office.call(ann, "memory_save", text="Private")["id"]
    assert texts(office, bob) == []
    with pytest.raises(ToolError, match="no memory"):
        office.call(bob, "memory_forget", memory_id=kept)


def test_memory_is_limited(office):
    ann = office.staff()[0]
    for number in range(MAX_MEMORIES):
        office.call(ann, "memory_save", text=f"Fact {number}")
    for text, reason in [("One more", "room for"), (" ", "empty"), ("x" * 2001, "2000")]:
        with pytest.raises(ToolError, match=reason):
            office.call(ann, "memory_save", text=text)
