"""File tasks out as folders, and the work back as a run. docs/handouts.md describes both."""
