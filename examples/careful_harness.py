"""A harness of your own: function calling, with one second look before each answer.

cd examples && deskwork run smoke --harness careful_harness:Careful --model openai/NAME --out ../runs/careful
"""

from deskwork.authoring import Desk, Message

REMINDER = "Check your work against the request, mend what is wrong, and then give your whole answer."


class CarefulAgent:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.messages = [Message("system", (desk.system_prompt,))]

    async def send(self, message: str) -> str:
        await self.work_on(message)
        self.desk.trajectory.hear("user", REMINDER)
        return await self.work_on(REMINDER)

    async def work_on(self, message: str) -> str:
        self.messages.append(Message("user", (message,)))
        while True:
            said = (await self.desk.ask_model(self.messages, self.desk.tools)).message
            self.messages.append(said)
            if not said.calls:
                return said.text
            self.messages += [await self.desk.carry_out(call) for call in said.calls]


class Careful:
    name = "careful"
    version = "1"

    def __init__(self) -> None:
        self.configuration = {"reminder": REMINDER}

    def start(self, desk: Desk) -> CarefulAgent:
        return CarefulAgent(desk)
