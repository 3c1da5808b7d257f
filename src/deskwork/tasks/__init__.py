"""Scenarios, tasks, the catalogue, and the protocols between a task and an agent. Internal."""
