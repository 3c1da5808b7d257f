"""Setting a desk for an episode, whoever is to work at it."""

from deskwork.tasks.desk import Desk
from deskwork.tasks.protocols import Environment, Follower, Task, located


def desk_for(task: Task, environment: Environment, added_prompt: str | None = None) -> Desk:
    """With all the task's tools, the default limits and no model."""
    prompt = "\n\n".join(filter(None, [located(task.system_prompt, environment), added_prompt]))
    desk = Desk(prompt, task.tools, environment, began=task.began)
    if isinstance(environment, Follower):
        environment.follow(desk.trajectory)
    return desk
