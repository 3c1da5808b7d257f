"""Recalculation. All of it but the request runs in the worker process."""
