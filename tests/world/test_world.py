"""Forks, the journal, the clock and the cache, on a small app of the test's own."""

import os
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from subprocess import PIPE

import apsw
import pytest

from deskwork.language.locales import LANGUAGES
from deskwork.world import Amount, App, Context, Draws, Table, ToolError
from deskwork.world.base import load_base
from deskwork.world.world import Cue, World

app = App("jar", "Coins in jars.")
jars = app.table(Table("jar_jars", "jar", "name TEXT PRIMARY KEY, coins INT, opened TIMESTAMP, tags JSON"))
log = app.table(Table("jar_log", "entry", "id INT PRIMARY KEY, text TEXT", search=["text"]))
builds = []


@app.history
def two_jars(ctx):
    builds.append(ctx.language.code)
    for name in "ab":
        ctx.db.insert(jars, name=name, coins=100, opened=ctx.now, tags=["glass"])


@app.tool(writes=True)
def take(ctx: Context, name: str, amount: Amount) -> int:
    """Take coins."""
    left = ctx.db.update(jars, name, coins=ctx.db.get(jars, name)["coins"] - amount)["coins"]
    with ctx.side_effect():
        ctx.db.insert(log, text=f"took {amount}")
    if left < 0:
        raise ToolError("Too few coins.")
    return left


@app.tool()
def peek(ctx: Context, sneak: bool = False) -> list[int]:
    """Count coins."""
    if sneak:
        ctx.db.update(jars, "a", coins=0)
    return [row["coins"] for row in ctx.db.all(jars.where())]


def call(world, tool, **arguments):
    found = next(each for each in app.tools if each.name == f"jar_{tool}")
    return world.perform(found, arguments, world.context(), call=7).data


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKWORK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "source").mkdir()
    builds.clear()
    return lambda: load_base([app], LANGUAGES["ru"], [tmp_path / "source"])


def test_forks_share_nothing(load):
    state = load().state
    first, second = World(state), World(state)
    call(first, "take", name="a", amount=0.3)
    assert (call(first, "peek"), call(second, "peek"), call(World(state), "peek")) == (
        [70, 100],
        [100, 100],
        [100, 100],
    )


def test_a_snapshot_keeps_its_moment(load):
    world = World(load().state)
    call(world, "take", name="a", amount=0.1)
    saved = world.snapshot()
    call(world, "take", name="a", amount=0.1)
    again = World(saved)
    assert (call(again, "peek"), len(again.db.journal), again.now) == (
        [90, 100],
        2,
        world.now - timedelta(minutes=1),
    )


def test_the_journal_has_whole_rows_with_their_actor_and_call(load):
    world = World(load().state)
    call(world, "take", name="b", amount=0.05)
    taken, logged = world.db.journal
    before = {"name": "b", "coins": 100, "opened": "2026-06-10T09:30:00+03:00", "tags": ["glass"]}
    assert (taken.before, taken.after, taken.actor, taken.call) == (
        before,
        before | {"coins": 95},
        "agent",
        7,
    )
    assert (logged.table, logged.before, logged.actor) == ("jar_log", None, "app")


def test_a_refused_call_changes_nothing_and_takes_no_time(load):
    world = World(load().state)
    start = world.now
    with pytest.raises(ToolError, match="Too few"):
        call(world, "take", name="a", amount=2)
    assert (call(world, "peek"), world.db.journal, world.now) == ([100, 100], [], start)
    assert world.db.all(log.where().matching("took")) == []


def test_a_tool_that_calls_itself_read_only_cannot_write(load):
    world = World(load().state)
    with pytest.raises(apsw.ConstraintError):
        call(world, "peek", sneak=True)
    assert call(world, "peek") == [100, 100]


def test_cues_play_at_their_time_as_the_script(load):
    world = World(load().state)

    def note(ctx, cause):
        ctx.db.insert(log, text=f"{ctx.now:%H:%M} {cause and cause.row['coins']}")

    world.script(
        [Cue(timedelta(minutes=30), note), Cue(timedelta(minutes=5), note, lambda c: c.table == "jar_jars")]
    )
    call(world, "take", name="a", amount=0.1)
    for _ in range(10):
        call(world, "peek")
    assert len(world.db.journal) == 2
    world.advance(timedelta(hours=1))
    assert [c.row["text"] for c in world.db.journal if c.actor == "script"] == ["09:35 90", "10:00 None"]
    assert world.now.replace(tzinfo=None) == datetime(2026, 6, 10, 10, 31)


def test_a_fork_cannot_grow_without_end(load):
    world = World(load().state)
    with pytest.raises(ToolError, match="storage is full"), world.db.transaction():
        world.db.all("UPDATE jar_jars SET tags = zeroblob(100000000)")


def test_the_base_is_built_once_and_again_when_damaged_or_outdated(load, tmp_path):
    version = load().version
    assert (load().version, len(builds)) == (version, 1)
    (cached,) = (tmp_path / "cache" / "worlds").glob("*.world")
    data = cached.read_bytes()
    for damaged in (data[:5000], b"", data[:4200] + b"x" + data[4201:]):
        cached.unlink()
        cached.write_bytes(damaged)
        assert call(World(load().state), "peek") == [100, 100]
    (tmp_path / "source" / "history.py").write_text("# changed")
    assert (load().version, len(builds)) == (version, 5)


def test_a_cache_that_cannot_be_written_only_costs_time(load, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert call(World(load().state), "peek") == [100, 100]


def test_draws_are_the_same_under_any_hash_seed():
    code = "from deskwork.world import Draws; print(Draws('a', 1).sample('abcdefgh', 4))"
    printed = subprocess.run(
        [sys.executable, "-c", code], env={"PYTHONHASHSEED": "9"}, capture_output=True, text=True
    )
    assert printed.stdout.strip() == str(Draws("a", 1).sample("abcdefgh", 4))
    assert {Draws("a", seed).integer(10, 20, 5) for seed in range(50)} == {10, 15, 20}


def start_loading(tmp_path, **streams):
    """A process that loads the base, slowly, and prints how many it built."""
    code = (
        "import time; from tests.world.test_world import *;"
        "app.history(lambda ctx: time.sleep(0.5));"
        "load_base([app], LANGUAGES['ru'], []); print(len(builds))"
    )
    environment = os.environ | {"DESKWORK_CACHE": str(tmp_path), "TERM": "xterm"}
    root = Path(__file__).parents[2]
    return subprocess.Popen([sys.executable, "-c", code], cwd=root, env=environment, stdout=PIPE, **streams)


def test_processes_that_start_together_build_the_base_once_and_silently(tmp_path):
    started = [start_loading(tmp_path, stderr=PIPE) for _ in range(3)]
    assert sorted(process.communicate() for process in started) == [(b"0\n", b"")] * 2 + [(b"1\n", b"")]


def test_a_terminal_is_shown_a_bar_while_the_base_is_built(tmp_path):
    screen, terminal = os.openpty()
    start_loading(tmp_path, stderr=terminal).communicate()
    shown = os.read(screen, 100_000).decode(errors="replace")
    os.close(screen)
    os.close(terminal)
    assert "Building the ru world" in shown and "100%" in shown


def test_the_search_index_follows_every_kind_of_write(load):
    world = World(load().state)

    def found(words):
        return len(world.db.all(log.where().matching(words)))

    kept, dropped = world.db.insert_many(log, [{"text": "копейка"}, {"text": "копейки"}])
    assert found("копейку") == 2
    world.db.update(log, kept, text="铜钱")
    world.db.all("DELETE FROM jar_log WHERE id = ?", dropped)
    with pytest.raises(ToolError):
        call(world, "take", name="a", amount=5)
    assert (found("копейку"), found("钱"), found("took")) == (0, 1, 0)


def test_a_small_table_is_searched_for_parts_of_words_in_any_script(load):
    db = World(load().state).db
    db.insert(jars, name="Ёлочная 铜钱罐", tags=["glass"])

    def found(words):
        return len(db.all(jars.where().containing(words, "name", "tags")))

    assert [found(words) for words in (None, "LAS", "елоч las", "钱罐", "罐钱", "елоч tin")] == [
        3,
        3,
        1,
        1,
        0,
        0,
    ]
    with pytest.raises(ToolError, match="at most 32 words"):
        found("a " * 33)


@pytest.mark.parametrize("name", ["", "it's", 'a "b"', "}] + 1 / 0 #", "\\\n", "v0", "金额"])
def test_a_columns_name_stays_text(load, name):
    db = World(load().state).db
    db.update(jars, "b", tags=None)
    quoted = name.replace('"', '""')
    assert db.all(f'SELECT tags AS "{quoted}" FROM jar_jars') == [{name: ["glass"]}, {name: None}]


@pytest.mark.parametrize(
    ("page", "size", "names", "following"),
    [(1, 1, "B", 2), (2, 1, "A", None), (1, 3, "BA", None), (3, 1, "", None)],
)
def test_a_page_shows_only_its_own_rows_and_counts_all(load, page, size, names, following):
    db = World(load().state).db
    found = db.page_shown(lambda row: row["name"].upper(), jars.where().order_by("name DESC"), page, size)
    assert (found.items, found.total, found.next_page) == (list(names), 2, following)
