"""A task with no Python: a task.toml, and the folders beside it."""
