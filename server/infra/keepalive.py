"""Frees the thread that waits on a phone which went out of range in mid-upload.

Such a phone closes nothing, and Granian neither times a body out nor offers TCP keep-alive. So the option is set on
its listening socket, from which every connection inherits it.
"""

import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_PROBES = {"TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}  # a minute of silence in all


def probe_silent_phones() -> None:
    """Call it in a worker. Granian opens the socket only after the application has loaded."""

    def wait_for_listener() -> None:
        while not any(_set_if_listening(int(path.name)) for path in Path("/dev/fd").iterdir()):
            time.sleep(0.05)

    if sys.platform == "linux":
        threading.Thread(target=wait_for_listener, name="keepalive", daemon=True).start()


def _set_if_listening(descriptor: int) -> bool:
    with suppress(OSError):
        borrowed = socket.socket(fileno=descriptor)  # not a duplicate: closing one of SQLite's would drop its locks
        try:
            if borrowed.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                borrowed.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for name, value in _PROBES.items():
                    borrowed.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
                return True
        finally:
            borrowed.detach()
    return False
