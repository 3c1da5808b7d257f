"""Harnesses that are programs of their own, run in the sandbox against the model gateway."""

from deskwork.harnesses.outside.harness import OutsideHarness, installed_harnesses, outside_harness
from deskwork.harnesses.outside.recipe import recipe_names

__all__ = ["OutsideHarness", "installed_harnesses", "outside_harness", "recipe_names"]
