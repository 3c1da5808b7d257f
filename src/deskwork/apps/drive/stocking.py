"""Many items at once, for the history: the rows that `storage` would write one by one."""

from collections.abc import Sequence
from datetime import datetime

from deskwork.apps import mail
from deskwork.apps.drive.tables import comments, contents, items, key_of, shares, versions
from deskwork.apps.drive.views import Role
from deskwork.world import Context, Row, Table
from deskwork.world.database import FIRST_ID, LAST_ID

Draft = tuple[str, datetime, str]
"""A version's author, time and text."""


class Stock:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._ids = ctx.draws.stream("ids")
        self._items: dict[int, Row] = {}
        self._contents: dict[str, Row] = {}
        self._rows: dict[Table, list[Row]] = {versions: [], shares: [], comments: []}

    def folder(self, name: str, above: Row | None, owner: str, time: datetime) -> Row:
        while (item_id := self._ids.integer(FIRST_ID, LAST_ID)) in self._items:
            pass
        self._items[item_id] = {
            **dict.fromkeys(("digest", "size", "version", "text")),
            "id": item_id,
            "kind": "folder",
            "name": name,
            "folder_id": above and above["id"],
            "owner": owner,
            "created_at": time,
            "updated_at": time,
            "updated_by": owner,
        }
        return self._items[item_id]

    def file(self, name: str, folder: Row, drafts: Sequence[Draft]) -> Row:
        file = self.folder(name, folder, *drafts[0][:2])
        for number, (author, time, text) in enumerate(drafts, 1):
            data = text.encode()
            digest = mail.content_digest(data)
            self._contents.setdefault(digest, {"digest": digest, "data": data, "uses": 0})["uses"] += 1
            content = {"digest": digest, "size": len(data), "version": number}
            self._add(versions, file, key=key_of(file["id"], number), author=author, time=time, **content)
            file.update(content, kind="file", text=text, updated_at=time, updated_by=author)
        return file

    def share(self, item: Row, grantee: str, role: Role) -> None:
        by = {"shared_by": item["owner"], "time": item["created_at"], "item_name": item["name"]}
        self._add(shares, item, key=key_of(item["id"], grantee), grantee=grantee, role=role, **by)

    def comment(self, item: Row, author: str, time: datetime, text: str) -> None:
        self._add(comments, item, author=author, time=time, text=text, is_resolved=True)

    def save(self) -> None:
        self._ctx.db.insert_many(items, self._items.values())
        self._ctx.db.insert_many(contents, self._contents.values())
        for table, rows in self._rows.items():
            self._ctx.db.insert_many(table, rows)

    def _add(self, table: Table, item: Row, **columns: object) -> None:
        self._rows[table].append({"item_id": item["id"], **columns})
