"""Runs in the sandbox: starts AppWorld's server, and posts to it each request that comes as a JSON line."""

import json
import socket
import subprocess
import sys
import time
import urllib.request

PORT = 8000


def main() -> None:
    # This is all that `appworld serve environment` does, and its command line breaks with a recent click.
    command = [sys.executable, "-c", f"from appworld.serve.environment import run; run(port={PORT})"]
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    while not is_listening():
        if server.poll() is not None:
            sys.exit(1)
        time.sleep(0.05)
    for line in sys.stdin:
        asked = json.loads(line)
        url, body = f"http://127.0.0.1:{PORT}/{asked['route']}", json.dumps(asked["body"]).encode()
        try:
            with urllib.request.urlopen(
                urllib.request.Request(url, body, {"Content-Type": "application/json"})
            ) as got:
                reply = json.load(got)
        except OSError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


def is_listening() -> bool:
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", PORT)) == 0


if __name__ == "__main__":
    main()
