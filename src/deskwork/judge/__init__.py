"""A model that marks a task's stated criteria, beside the verdict and never in it. Internal."""
