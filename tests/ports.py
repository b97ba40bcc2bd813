"""Loopback ports that no other test is given, even while their server is stopped."""

import socket
import sys
import weakref


def reserve_port(holder):
    """For as long as `holder` lives. Only Linux lets a server listen on a port that another socket has bound."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    port, release = reservation.getsockname()[1], weakref.finalize(holder, reservation.close)
    if sys.platform != "linux":
        release()
    return port
