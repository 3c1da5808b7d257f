"""Attempting jobs in other processes, here or on a Ray cluster. Only the run itself writes to its folder."""
