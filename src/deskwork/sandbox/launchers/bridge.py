"""Carries ports into a private network: bridge.py PORT... -- COMMAND...

The command runs listen.py, which opens the ports inside and hands them out over a Unix socket.
Each connection made there is joined to the same port on this machine's loopback.
"""

import os
import socket
import sys
from contextlib import suppress
from threading import Thread

CHANNEL = 3


def copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def join(inside: socket.socket, port: int) -> None:
    with suppress(OSError), inside, socket.create_connection(("127.0.0.1", port)) as outside:
        for end in (inside, outside):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        requests = Thread(target=copy, args=(inside, outside), daemon=True)
        requests.start()
        copy(outside, inside)
        requests.join()


def serve(listener: socket.socket, port: int) -> None:
    while True:
        Thread(target=join, args=(listener.accept()[0], port), daemon=True).start()


def run(ports: list[int], command: list[str]) -> int:
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            hand_over = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), CHANNEL)]
            child = os.posix_spawn(command[0], command, os.environ, file_actions=hand_over)
        _, listeners, _, _ = socket.recv_fds(ours, 1, len(ports))
    for listener, port in zip(listeners, ports, strict=False):  # There are none if the command failed.
        Thread(target=serve, args=(socket.socket(fileno=listener), port), daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    divide = sys.argv.index("--")
    sys.exit(run([int(port) for port in sys.argv[1:divide]], sys.argv[divide + 1 :]))
