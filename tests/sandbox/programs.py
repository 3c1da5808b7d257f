"""Running a whole program in a test's folder."""

import asyncio

from deskwork.sandbox import start_program
from tests.sandbox.conftest import NOW


def start(backend, command, folder, **options):
    folders = {"workspace": folder / "workspace", "scratch": folder / "scratch"}
    return start_program(backend, command, now=NOW, **folders, **options)


def run_program(backend, command, folder, given=b"", **options):
    async def run():
        program = await start(backend, command, folder, **options)
        try:
            program.stdin.write(given)
            program.stdin.close()
            ended = asyncio.gather(program.wait(), program.stdout.read(), program.stderr.read())
            code, out, err = await asyncio.wait_for(ended, 60)
            return code, out.decode(), err.decode()
        finally:
            await program.stop()

    return asyncio.run(run())
