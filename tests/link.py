"""A poor link to a port on 127.0.0.1, for ssh's ProxyCommand: link.py PORT RULES.

RULES is a file, read again all the time, with "rate BYTES_PER_SECOND", "drop AFTER_BYTES" or
"stall AFTER_BYTES".
"""
import os
import socket
import sys
import threading
import time
from pathlib import Path


def send(server):
    while data := os.read(0, 65536):
        server.sendall(data)
    server.shutdown(socket.SHUT_WR)


def main(port, rules):
    server = socket.create_connection(("127.0.0.1", int(port)))
    threading.Thread(target=send, args=[server], daemon=True).start()
    n_passed, due = 0, 0.0
    while data := server.recv(32768):
        n_passed += len(data)
        while True:
            rule, limit = (Path(rules).read_text().split() + ["", "0"])[:2]
            if rule != "stall" or n_passed <= int(limit):
                break
            time.sleep(0.05)
        if rule == "drop" and n_passed > int(limit):
            break
        if rule == "rate":
            due = max(due, time.monotonic() - 0.01) + len(data) / int(limit)
            time.sleep(max(due - time.monotonic(), 0))
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    os._exit(0)


main(*sys.argv[1:])
