"""Talking to model providers. Internal."""
