"""A person's everyday requests across their own apps."""
