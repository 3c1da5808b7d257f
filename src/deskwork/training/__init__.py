"""The step interface for trainers. Its public names are in `deskwork`."""
