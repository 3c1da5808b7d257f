"""The same description gives the same repr and the same bytes, anywhere and at any time."""

import datetime
import os
import runpy
import subprocess
import sys
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from deskwork.documents import build
from deskwork.language.codes import LANGS

SCRIPT = Path(__file__).with_name("samples.py")
samples = runpy.run_path(str(SCRIPT))["samples"]


def test_another_process_in_another_zone_writes_the_same_bytes(tmp_path):
    elsewhere = os.environ | {"TZ": "Asia/Shanghai", "PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, SCRIPT, tmp_path, "zh"], env=elsewhere, check=True)
    samples("ru")["print.pdf"].render()  # Earlier work must leave no trace in the shared fonts.
    for name, builder in samples("zh").items():
        assert builder.render() == (tmp_path / f"zh-{name}").read_bytes(), name


def test_no_archive_holds_the_time_of_day():
    def check(data):
        with ZipFile(BytesIO(data)) as archive:
            assert {entry.date_time for entry in archive.infolist()} == {(2025, 1, 6, 9, 0, 0)}
            assert archive.read("docProps/core.xml").count(b"2025-01-06T09:00:00Z") == 2
            return 1 + sum(check(archive.read(name)) for name in archive.namelist() if name.endswith(".xlsx"))

    built = samples("en")
    assert [check(built[name].render()) for name in ("book.xlsx", "report.docx", "deck.pptx")] == [1, 2, 3]


def test_the_repr_is_a_complete_description():
    names = vars(build) | {"datetime": datetime, "Decimal": Decimal, "Field": type(build.PAGE)}
    for lang in LANGS:
        for builder in samples(lang).values():
            assert eval(repr(builder), names) == builder


def test_lists_and_tuples_describe_the_same_thing():
    assert repr(build.Csv(["a"], [[1]])) == repr(build.Csv(("a",), ((1,),)))


def test_describing_loads_no_heavy_library():
    code = (
        "import sys, deskwork.documents; before = set(sys.modules); import deskwork.documents.build;"
        "print(*(set(sys.modules) - before))"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"docx", "pptx", "xlsxwriter", "reportlab", "PIL", "ironcalc"} & set(loaded.split())
