"""Other people's tasks, from the user's own copy. Internal.

Each package here is a kind of `KIND:PATH`, with `load(origin, seeds, langs)`. They share the modules.
"""
