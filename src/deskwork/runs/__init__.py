"""The matrix of models, harnesses, tasks and repeats; running it; and the run folder. Internal."""
