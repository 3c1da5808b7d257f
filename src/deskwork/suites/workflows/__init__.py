"""Office jobs across company systems."""
