"""Office files are ZIP archives full of timestamps. This takes the clock out of them."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_MADE = (2025, 1, 6, 9, 0, 0)
_STAMP = re.compile(rb"(<dcterms:(?:created|modified)\b[^>]*>)[^<]*")
MADE_AT = "{}-{:02}-{:02}T{:02}:{:02}:{:02}Z".format(*_MADE)


def timeless(archive: bytes) -> bytes:
    packed = BytesIO()
    with ZipFile(BytesIO(archive)) as source, ZipFile(packed, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name.endswith(".xlsx"):  # A chart's own workbook.
                data = timeless(data)
            elif name == "docProps/core.xml":
                data = _STAMP.sub(rb"\g<1>" + MADE_AT.encode(), data)
            entry = ZipInfo(name, _MADE)
            entry.create_system = 0
            target.writestr(entry, data, ZIP_DEFLATED)
    return packed.getvalue()
