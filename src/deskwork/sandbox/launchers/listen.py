"""The inner end of bridge.py: listen.py PORT... -- COMMAND..."""

import os
import socket
import sys

CHANNEL = 3

if __name__ == "__main__":
    divide = sys.argv.index("--")
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in sys.argv[1:divide]]
    with socket.socket(fileno=CHANNEL) as channel:
        socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
    os.execv(sys.argv[divide + 1], sys.argv[divide + 1 :])
