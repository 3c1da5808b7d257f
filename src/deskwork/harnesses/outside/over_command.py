"""A harness that is run once for each message, and prints its answer."""

import asyncio
from contextlib import suppress

from deskwork.harnesses.outside.seat import READ_BYTES, Conversation
from deskwork.sandbox import Program

MAX_ANSWER_BYTES = 2**20


class CommandConversation(Conversation):
    _earlier = ""

    async def work_on(self, message: str) -> str:
        recipe = self.seat.recipe
        command, text = recipe.command, message
        if self._earlier and recipe.follow_up:
            command = recipe.follow_up
        elif self._earlier:
            text = f"The conversation so far:\n\n{self._earlier}The user's new message:\n\n{message}"
        program = await self.seat.launch(command, message=text, conversation=self.id)
        given = "" if any("{{message}}" in word for word in command) else text
        reading = self.seat.gateway.start(self._read(program))
        with suppress(ConnectionError):
            program.stdin.write(given.encode())
            program.stdin.close()
        if code := await program.wait():
            raise await self.seat.failure(f"exited with status {code}")
        answer = await asyncio.shield(reading)
        self._earlier += f"User: {message}\n\nYou: {answer.strip()}\n\n"
        return answer

    async def _read(self, program: Program) -> str:
        printed = b""
        while chunk := await program.stdout.read(READ_BYTES):
            self.seat.count(chunk)
            printed = (printed + chunk)[-MAX_ANSWER_BYTES:]
        return printed.decode(errors="replace")
