"""The program that runs inside the sandbox.

It is copied there under another name, so it uses only the standard library and relative imports.
The agent can read and change all of it: it keeps no secret, and nothing depends on its good behaviour.
"""

MESSAGE_BYTES = 4 * 1024**2
"""The longest message that the host accepts."""
