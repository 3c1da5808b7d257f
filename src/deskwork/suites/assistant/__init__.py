"""The work of a general assistant: several turns, memory and care."""
