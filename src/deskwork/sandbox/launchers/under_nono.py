"""Runs a command under nono: under_nono.py POLICY READABLE... -- COMMAND..."""

import json
import os
import sys


def run(policy_json: str, *rest: str) -> None:
    policy = json.loads(policy_json)
    readable, command = list(rest[: rest.index("--")]), list(rest[rest.index("--") + 1 :])
    sys.path.append(policy["site"])
    import nono_py as nono

    allowed = nono.CapabilitySet()
    for paths, mode in ((readable, nono.AccessMode.READ), (policy["writable"], nono.AccessMode.READ_WRITE)):
        for path in paths:
            (allowed.allow_path if os.path.isdir(path) else allowed.allow_file)(path, mode)  # noqa: PTH112
    if not policy["unlimited"]:
        allowed.block_network()
        for port in policy["ports"]:
            allowed.allow_localhost_port(port)
    nono.apply(allowed)
    os.execv(command[0], command)


if __name__ == "__main__":
    run(*sys.argv[1:])
