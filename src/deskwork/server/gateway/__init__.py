"""All that an outside harness can reach: the run's model in three dialects, and its episode's tools."""
