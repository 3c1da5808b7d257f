"""Deskwork: a benchmark for LLM agents that do desk work."""
