import stat
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from deskwork.runs.handout import submission

INSIDE = "documents_expense-summary_0_en"


def pack(*members, method=0, **fields):
    with ZipFile("work.zip", "w", method) as archive:
        archive.writestr(f"{INSIDE}/notes.txt", "some notes")
        for name, data in members:
            archive.writestr(name, data)
        for name, value in fields.items():  # Only the list of members is written after this.
            setattr(archive.filelist[-1], name, value)


def refusal(cli, name="work.zip"):
    status, out, error = cli("grade", name, "--out", "run")
    assert (status, out, Path("run").exists()) == (2, "", False)
    return error


@pytest.mark.parametrize("name", ["../a", f"{INSIDE}/../../a", "/a", "C:\\a", "b\\..\\..\\a"])
def test_a_path_that_leads_out_is_refused(cli, name):
    pack((ZipInfo(name), "x"))
    assert "leads out of the folder" in refusal(cli)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"external_attr": (stat.S_IFLNK | 0o777) << 16}, "is a link"),
        ({"flag_bits": 1}, "is encrypted"),
        ({"method": ZIP_BZIP2}, "the usual method"),
        ({"file_size": 600 * 2**20}, "larger than 500 MiB"),
        ({"CRC": 1}, "Bad CRC"),
    ],
)
def test_a_bad_member_is_refused(cli, fields, said):
    pack(**fields)
    assert said in refusal(cli)


@pytest.mark.parametrize("count", [1, 12])
def test_a_bomb_is_refused(cli, count):
    pack(*((f"{INSIDE}/{n}", bytes(12 * 2**20 // count)) for n in range(count)), method=ZIP_DEFLATED)
    assert "more than 100 times its size" in refusal(cli)


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ("MAX_MEMBERS", "holds more than"),
        ("_MAX_LISTING_BYTES", "holds more than"),
        ("MAX_PACKED_BYTES", "it is larger than"),
        ("MAX_UNPACKED_BYTES", "come to more than"),
    ],
)
def test_each_limit_holds(cli, monkeypatch, limit, said):
    pack(("a", "x"))
    monkeypatch.setattr(submission, limit, 100 if "LISTING" in limit else 1)
    assert said in refusal(cli)


def test_what_is_no_submission_is_refused(cli):
    assert "cannot be read" in refusal(cli)
    pack((f"./{INSIDE}/notes.txt", "other notes"))
    assert "twice" in refusal(cli)
    Path("work.zip").write_bytes(Path("work.zip").read_bytes()[:-30])
    assert "neither a folder nor a sound ZIP" in refusal(cli)
    Path("empty").mkdir()
    assert "Say which tasks it is for" in refusal(cli, "empty")
