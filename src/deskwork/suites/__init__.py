"""The built-in scenarios. They are written with `deskwork.authoring`, and nothing imports them by name."""
