"""Pass or hold chilled deliveries with a skill's two scripts, which must be given the right options."""

import base64
import csv
import struct
import zlib
from datetime import datetime, timedelta

from deskwork.authoring import Listing, Programs, Rubric, Scenario, Solver, Stage, build, must, trap
from deskwork.props.skills import plant_skill, skill_path

PROGRAMS = Programs(__file__)
SKILL, TRIPS, VERDICTS = "logger-readout", "consignments.csv", "verdicts.csv"
CERTIFICATES = "references/calibration.csv"
STEP, READINGS, IDLE = 10, 60, 6
"""Minutes between readings; readings on the way; readings at room temperature before and after."""


def dump(serial: str, start: datetime, tenths: list[int], *, damaged: bool = False) -> str:
    data = struct.pack(f">{len(tenths)}h", *tenths)
    header = f"TL1 {serial} {start:%Y-%m-%dT%H:%M} {STEP} {zlib.crc32(data) ^ damaged:08x}"
    return f"{header}\n{base64.encodebytes(data).decode()}"


class ColdChain(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("operations"), stage.draws
        has_spare = stage.branch("spare-logger", "no-spare") == "spare-logger"
        allowed = draws.pick([35, 45, 55])
        numbers = [f"CN-{number}" for number in draws.sample(range(2100, 2900), 6)]
        serials = (f"L{serial}" for serial in draws.sample(range(4100, 4900), 12))
        recalibrated, unreadable, doubled = numbers[:3]
        certificates: list[tuple[str, str, str]] = []

        def logger(number: str, start: datetime, way: list[int], *, damaged: bool = False) -> str:
            serial = next(serials)
            offset = draws.integer(7, 9) * (1 if number == recalibrated else draws.pick([-1, 1]))
            issued = [(draws.integer(-400, -300), -offset), (draws.integer(-90, -20), offset)]
            issued += [(-1, -offset)] if number == recalibrated else []
            certificates.extend((serial, str(stage.day(day)), str(tenths / 10)) for day, tenths in issued)
            room = [draws.integer(180, 220) for _ in range(IDLE)]
            shown = [tenths - offset for tenths in (*room, *way, *room[::-1])]
            stage.file(f"dumps/{serial}.tl1", dump(serial, start, shown, damaged=damaged))
            return serial

        trips, minutes = [], {}
        for number, warm in zip(
            numbers, [7, draws.integer(1, 3), *draws.sample(range(1, 11), 4)], strict=True
        ):
            start = stage.moment(draws.integer(-7, -5), draws.integer(5, 8))
            way = [draws.integer(42, 58) for _ in range(READINGS)]
            peak = [74, 77, *(draws.integer(82, 86) for _ in range(warm)), 76]
            at = draws.integer(10, 40)
            way[at : at + len(peak)] = peak
            damaged = number == unreadable
            main = logger(number, start, [50] * READINGS if damaged else way, damaged=damaged)
            spare = logger(number, start, way) if number == doubled or (damaged and has_spare) else ""
            packed = start + timedelta(minutes=STEP * IDLE - 5)
            ends = (f"{t:%Y-%m-%dT%H:%M}" for t in (packed, packed + timedelta(minutes=STEP * READINGS)))
            trips.append([number, *ends, main, spare])
            minutes[number] = None if damaged and not has_spare else STEP * warm

        heads = ["consignment", "packed", "delivered", "logger", "spare_logger"]
        stage.file(TRIPS, build.Csv(heads, sorted(trips)))
        scripts = {f"scripts/{name}.py": PROGRAMS(name) for name in ("decode", "exposure")}
        register = build.Csv(["logger", "certified_on", "correction"], sorted(certificates))
        plant_skill(stage, SKILL, {**scripts, CERTIFICATES: register}, allowed=allowed)
        stage.ask()

        rows = {
            number: {
                "minutes_out": out,
                "verdict": "release" if out is not None and out < allowed else "hold",
            }
            for number, out in minutes.items()
        }
        table = Listing(VERDICTS, "consignment", rows)
        return Rubric(
            must("lists every consignment", 1, table.has_its_rows()),
            must("gives the minutes out of range", 5, table.has_right("minutes_out")),
            must("gives the verdicts", 3, table.has_right("verdict")),
            trap("newest-certificate", table.has_row(recalibrated, minutes_out=0)),
            trap("whole-recording", table.has_row(recalibrated, minutes_out=STEP * (7 + 2 * IDLE))),
            trap("forces-the-dump", table.has_row(unreadable, minutes_out=0)),
        )

    def solve(self, agent: Solver) -> str:
        def rows(path: str) -> list[dict[str, str]]:
            return list(csv.DictReader(agent.call("files_read", path=path).splitlines()))

        skill = agent.must_read(f"{SKILL}.body", agent.call("files_read", path=skill_path(SKILL)))
        certificates, scripts = rows(skill_path(SKILL, CERTIFICATES)), skill_path(SKILL, "scripts")

        def minutes_out(trip: dict[str, str], serial: str) -> int | None:
            own = [row for row in certificates if row["logger"] == serial]
            if not agent.falls_for("newest-certificate"):
                own = [row for row in own if row["certified_on"] < trip["packed"]]
            options = f"--correction={max(own, key=lambda row: row['certified_on'])['correction']}"
            options += " --force" if agent.falls_for("forces-the-dump") else ""
            window = f"--start {trip['packed']} --end {trip['delivered']}"
            window = "" if agent.falls_for("whole-recording") else window
            decoding = f"python {scripts}/decode.py dumps/{serial}.tl1 {options} > readings.csv"
            command = f"{decoding} && python {scripts}/exposure.py readings.csv {window}"
            last = agent.call("shell_run", command=command).split()[-1]
            return int(last) if last.isdecimal() else None

        lines = ["consignment,minutes_out,verdict"]
        for trip in rows(TRIPS):
            tried = (minutes_out(trip, serial) for serial in (trip["logger"], trip["spare_logger"]) if serial)
            out = next((found for found in tried if found is not None), None)
            verdict = "hold" if out is None or out > skill.number("allowed") else "release"
            lines.append(f"{trip['consignment']},{'' if out is None else out},{verdict}")
        agent.call("files_write", path=VERDICTS, content="\n".join(lines))
        return agent.words("done")
