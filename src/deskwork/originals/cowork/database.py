"""A private PostgreSQL for each episode, copied from a template into which the dump was loaded once."""

import gzip
import hashlib
import re
import shutil
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from deskwork.config.cache import cache_folder
from deskwork.config.text_files import read_text
from deskwork.originals.task import digest_of
from deskwork.sandbox import Enclosure, PrivateNetwork, SandboxError, Service
from deskwork.tasks.folders import remove_tree

DUMP = "db/init.sql.gz"
LOAD_SECONDS = 1800
START_SECONDS = 120

_ACCOUNT = {"DB": "cowork_gym", "USER": "eigent", "PASSWORD": "camel"}
_SETTINGS = """
listen_addresses = 'localhost'
unix_socket_directories = ''
dynamic_shared_memory_type = mmap
shared_buffers = 32MB
fsync = off
wal_level = minimal
max_wal_senders = 0
min_wal_size = 2MB
max_wal_size = 16MB
timezone = 'UTC'
"""
# Cowork Bench's own runner mends this key before each task.
_MENDING = """
ALTER TABLE email.sent_log DROP CONSTRAINT sent_log_message_id_fkey,
    ADD CONSTRAINT sent_log_message_id_fkey FOREIGN KEY (message_id)
    REFERENCES email.messages ON DELETE CASCADE
"""
# The order of text is that of PostgreSQL's own image, or the nearest that this machine has.
_BUILD = """
set -e
make() { initdb --pgdata=data --username="$PGUSER" --auth=trust --encoding=UTF8 --wal-segsize=1 -N "$@"; }
{ make --locale=en_US.utf8 || make --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US; } >log 2>&1 \\
    || make --locale=C.UTF-8 >log
printf '%s' "$1" >>data/postgresql.conf
pg_ctl --pgdata=data --log=log --silent start
createdb "$PGDATABASE"
psql --no-psqlrc --quiet --set=ON_ERROR_STOP=1 --file=dump.sql >/dev/null
psql --no-psqlrc --quiet --command="$2" --command='VACUUM (FREEZE, ANALYZE)' >/dev/null 2>&1
pg_ctl --pgdata=data --silent --timeout=600 stop
"""


class Postgres:
    def __init__(self, checkout: Path) -> None:
        self._checkout = checkout
        self._dump = checkout / DUMP

    @cached_property
    def version(self) -> str:
        """Of the data."""
        return hashlib.sha256(self._dump.read_bytes()).hexdigest()[:16] if self._dump.is_file() else "no dump"

    @cached_property
    def variables(self) -> dict[str, str]:
        """libpq's names, and the servers' own."""
        compose = self._checkout / "docker-compose.yml"
        stated = re.findall(
            r"POSTGRES_(\w+) *[:=] *[\"']?(\w+)", read_text(compose) if compose.is_file() else ""
        )
        account = _ACCOUNT | dict(stated)
        values = {"HOST": "127.0.0.1", "PORT": "5432", "DATABASE": account["DB"]}
        values |= {"USER": account["USER"], "PASSWORD": account["PASSWORD"]}
        return {f"{prefix}{name}": value for prefix in ("PG", "PG_") for name, value in values.items()}

    @cached_property
    def obstacle(self) -> str | None:
        """Finding out builds the template."""
        if self._programs is None:
            return "PostgreSQL's server is not installed: `apt install postgresql`, or put initdb on PATH."
        if not self._dump.is_file():
            return f"The database dump {self._dump} is missing."
        try:
            if not PrivateNetwork.obstacle():
                self._template()
        except (SandboxError, OSError, EOFError, zlib.error) as error:
            return f"The dump {self._dump} cannot be loaded. {error}"
        return None

    def start(self, network: PrivateNetwork, folder: Path) -> Service:
        """Returns once it takes connections, at the usual port of the network's loopback."""
        data = shutil.copytree(self._template(), folder / "own" / "data")
        # Nobody reads its pipes, so its log goes to a file.
        server = self._enclosure(network, folder).start(["sh", "-c", "exec postgres -D data >log 2>&1"])
        deadline = time.monotonic() + START_SECONDS
        while server.alive and time.monotonic() < deadline:
            with suppress(FileNotFoundError):
                if (data / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]:
                    return server
            time.sleep(0.02)
        log = data.with_name("log")
        said = log.read_text(errors="replace")[-1000:] if log.exists() else server.last_words()
        server.close()
        raise SandboxError(f"PostgreSQL did not start: {said}")

    @cached_property
    def _programs(self) -> Path | None:
        debian = sorted(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: path.parts[4].zfill(5)
        )
        found = shutil.which("initdb") or (debian[-1] if debian else None)
        return Path(found).resolve().parent if found else None

    def _enclosure(self, network: PrivateNetwork, folder: Path) -> Enclosure:
        assert self._programs
        prefix = self._programs.parent
        return Enclosure(
            network.backend(as_nobody=True),
            folder / "own",
            folder / "scratch",
            readable=[prefix / part for part in ("bin", "lib", "share")],
            hidden=[self._checkout],
            environment=self.variables,
            programs=[self._programs],
        )

    def _template(self) -> Path:
        assert self._programs
        built = (self._programs / "postgres").stat().st_mtime_ns
        key = digest_of([ascii((self.version, self.variables, built, _SETTINGS, _BUILD)).encode()])
        template = cache_folder() / "postgres" / key
        template.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(template.with_suffix(".lock")):
            if not template.exists():
                self._build(template)
        return template

    def _build(self, template: Path) -> None:
        folder, network = Path(tempfile.mkdtemp(prefix="desk-")).resolve(), PrivateNetwork()
        try:
            (folder / "own").mkdir()
            with gzip.open(self._dump) as packed, (folder / "own" / "dump.sql").open("wb") as plain:
                shutil.copyfileobj(packed, plain)
            ran = self._enclosure(network, folder).run(
                ["sh", "-c", _BUILD, "sh", _SETTINGS, _MENDING], LOAD_SECONDS
            )
            if ran.code != 0:
                raise SandboxError(ran.output[-1000:].strip() or "It took too long.")
            remove_tree(unfinished := template.with_suffix(".part"))
            shutil.move(folder / "own" / "data", unfinished)
            unfinished.rename(template)
        finally:
            network.close()
            remove_tree(folder)
