"""What the built-in scenarios share: stock documents, drawings and solvers. Internal."""
