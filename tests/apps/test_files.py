import io

import pytest
from PIL import Image

from deskwork.documents import build
from deskwork.world import ToolError


@pytest.fixture
def call(office):
    return lambda tool, **arguments: office.call(office.staff()[0], f"files_{tool}", **arguments)


def test_write_edit_copy_move_list_delete(call):
    call("write", path="заметки/a.txt", content="one two two")
    call("write", path="заметки/a.txt", content=" three", append=True)
    with pytest.raises(ToolError, match="occurs 2 times"):
        call("edit", path="заметки/a.txt", old_text="two", new_text="2")
    call("edit", path="заметки/a.txt", old_text="one", new_text="1")
    call("copy", source="заметки/a.txt", target="b.txt")
    with pytest.raises(ToolError, match="already exists"):
        call("move", source="b.txt", target="заметки/a.txt")
    call("move", source="заметки", target="old/notes")
    assert [item["path"] for item in call("list")["items"]] == [
        "b.txt",
        "old",
        "old/notes",
        "old/notes/a.txt",
    ]
    call("delete", path="old")
    assert (call("list")["total"], call("read", path="b.txt")) == (1, "1 two two three")


def test_a_long_file_is_read_in_parts(call):
    call("write", path="long.txt", content="a" * 20_000 + "the end")
    assert call("read", path="long.txt").endswith("[7 more characters: read on with offset=20000]")
    assert call("read", path="long.txt", offset=20_000) == "the end"


def test_search_looks_into_documents_and_legacy_encodings(call, office):
    office.workspace.write("a.docx", build.Report(["Первая строка", "Счёт за аренду"], lang="ru").render())
    office.workspace.write("b.csv", "оплата;счет за воду".encode("cp1251"))
    office.workspace.write("c.bin", bytes(range(256)))
    assert [hit["path"] for hit in call("search", text="СЧЕТ ЗА")["items"]] == ["a.docx", "b.csv"]
    with pytest.raises(ToolError, match="binary"):
        call("read", path="c.bin")


def test_a_picture_is_shown_as_a_small_png(call, office):
    photo = io.BytesIO()
    Image.new("RGB", (4000, 2000), "red").save(photo, "JPEG")
    office.workspace.write("photo.jpg", photo.getvalue())
    (picture,) = office.result(office.staff()[0], "files_read", path="photo.jpg").pictures
    shown = Image.open(io.BytesIO(picture.data))
    assert (shown.format, shown.size) == ("PNG", (1568, 784))
    office.workspace.write("broken.png", photo.getvalue()[:300])
    with pytest.raises(ToolError, match="picture that can be opened"):
        call("read", path="broken.png")


def test_the_clock_moves_only_when_asked(office):
    person = office.staff()[0]
    assert office.call(person, "clock_now") == {
        "time": "2026-06-10T09:30:00+01:00",
        "weekday": "Wednesday",
        "zone": "Europe/London",
    }
    assert office.call(person, "clock_wait", minutes=90)["time"] == "2026-06-10T11:00:00+01:00"
