"""A seeded wander through an app, with arguments drawn from the schemas and from earlier results."""

from deskwork.apps import people

TEXTS = ["Quarterly plan", "План на квартал", "季度计划", "notes.txt", "a"]
DAYS = ["2026-06-11", "2026-06-15", "2026-06-17", "2026-07-01"]
MOMENTS = ("start", "end", "at", "time", "due", "deadline")
# No schema says what goes together here.
JOB = {"schedule": {"cron": "0 * * * *"}, "tool": "chat_set_status", "arguments": {"text": "Busy"}}
KINDS = {"string": str, "integer": int}


class Walk:
    def __init__(self, office, user, draws):
        known = [*office.staff(user.department)[:4], *people.circle(office.ctx, user.email)]
        self._people = [person.email for person in known]
        self._draws = draws
        self._records = []

    def remember(self, tool, value, around, name=""):
        """Each record is kept with what stood around it, so that an order's line knows its order."""
        if isinstance(value, list):
            for item in value[:4]:
                self.remember(tool, item, around, name)
        elif isinstance(value, dict):
            record = around | {field: part for field, part in value.items() if type(part) in (int, str)}
            if "id" in value:
                nouns = tool.split("_") if name in ("", "items") else [name]
                record |= {f"{noun.removesuffix('s')}_id": value["id"] for noun in nouns}
            self._records.append(record)
            for field, part in value.items():
                self.remember(tool, part, record, field)

    def draw(self, schema, name=""):
        if name in JOB:
            return JOB[name]
        draws = self._draws
        schema = draws.pick(schema.get("anyOf", [schema]))
        match schema:
            case {"enum": options}:
                return draws.pick(options)
            case {"type": "object"}:
                return self._object(schema.get("properties", {}), schema.get("required", []))
            case {"type": "array", "items": items}:
                return [self.draw(items, name.removesuffix("s")) for _ in range(draws.integer(1, 2))]
            case {"type": "boolean"}:
                return draws.chance(0.5)
            case {"format": "date"}:
                return draws.pick(DAYS)
        kind, fields = KINDS.get(schema.get("type")), [name, "id"] if name.endswith("_id") else [name]
        seen = ([r[field] for r in self._records if type(r.get(field)) is kind] for field in fields)
        if (known := next(filter(None, seen), None)) and (name.endswith("id") or draws.chance(0.7)):
            return draws.pick(known[-12:] if draws.chance(0.5) else known)
        if kind is not str:
            return max(schema.get("minimum", 0), draws.pick([1, 1, 2, 3, 5]))
        if schema.get("maxLength") == 320:
            return draws.pick(self._people)
        is_moment = name.rpartition("_")[2] in MOMENTS
        return f"{draws.pick(DAYS)}T{draws.integer(10, 17)}:00" if is_moment else draws.pick(TEXTS)

    def _object(self, fields, needed):
        drawn = {n: self.draw(f, n) for n, f in fields.items() if n in needed or self._draws.chance(0.15)}
        wanted = {name for name in needed if fields[name].get("type") in KINDS}
        most = max((len(wanted & record.keys()) for record in self._records), default=0)
        if most < 2 or self._draws.chance(0.2):
            return drawn
        record = self._draws.pick([r for r in self._records if len(wanted & r.keys()) == most])
        return drawn | {name: record[name] for name in needed if name in wanted and name in record}
