"""Private networks.

network.py make: holds a new one until its input ends.
network.py join USER NETWORK COMMAND...: runs a command in the one that these two namespace files name.
"""

import ctypes
import fcntl
import os
import socket
import struct
import sys

CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1

libc = ctypes.CDLL(None, use_errno=True)


def make() -> None:
    maps = {
        "setgroups": "deny",
        "uid_map": f"{os.getuid()} " * 2 + "1",
        "gid_map": f"{os.getgid()} " * 2 + "1",
    }
    if libc.unshare(CLONE_NEWUSER | CLONE_NEWNET) < 0:
        sys.exit(os.strerror(ctypes.get_errno()))
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "w") as file:  # noqa: PTH123
            file.write(text)
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    print("made", flush=True)
    sys.stdin.read()


def join(user: str, network: str, *command: str) -> None:
    # Both are opened first: once inside, Deskwork's own files under /proc are out of reach.
    kinds = {os.open(user, os.O_RDONLY): CLONE_NEWUSER, os.open(network, os.O_RDONLY): CLONE_NEWNET}
    for namespace, kind in kinds.items():
        if libc.setns(namespace, kind) < 0:
            sys.exit(f"The private network cannot be joined: {os.strerror(ctypes.get_errno())}")
    os.execv(command[0], command)


if __name__ == "__main__":
    make() if sys.argv[1] == "make" else join(*sys.argv[2:])
