"""Runs a command under sandlock: under_sandlock.py POLICY READABLE... -- COMMAND...

sandlock supervises from the process that calls it, so each sandbox gets a process for that.
"""

import json
import sys


def run(policy_json: str, *rest: str) -> int:
    policy = json.loads(policy_json)
    readable, command = list(rest[: rest.index("--")]), list(rest[rest.index("--") + 1 :])
    sys.path.append(policy["site"])
    import sandlock

    ports = [f"tcp://127.0.0.1:{port}" for port in policy["ports"]]
    sandbox = sandlock.Sandbox(
        fs_readable=readable,
        fs_writable=policy["writable"],
        net_allow=["*:*"] if policy["unlimited"] else ports,
        net_allow_bind=["*"] if policy["unlimited"] else [],
        max_processes=policy["processes"],
    )
    return int(sandbox.run_interactive(command))


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))
