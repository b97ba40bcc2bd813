"""A network between the phones and the server, on loopback, that can be told to spoil the next request of a kind."""

import re
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from server.run.demo.server_process import HOST

SYNC, PART = b"POST /api/sync", b"GET /api/courses/"
_STALLED_AT_ONCE = 4
_PAGE = b"<!doctype html><title>Wi-Fi</title><p>Accept the terms to go on."
_PORTALS = (b"200 OK", b"302 Found", b"401 Unauthorized", b"403 Forbidden", b"511 Network Authentication Required")


@dataclass
class Trap:
    name: str
    target: bytes  # how the request starts
    spoil: Callable[["Exchange"], object]  # returns a reply to pass on, or None to hang up
    chance: float  # from 0 to 1: where to cut, which page to show, how long to wait
    passes: int = 0  # such requests to let through first


def read_message(connection):
    """A whole HTTP request or reply."""
    data, length = b"", None
    while length is None or len(data) < length:
        if not (chunk := connection.recv(1 << 20)):
            raise ConnectionError
        data += chunk
        if length is None and (end := data.find(b"\r\n\r\n")) >= 0:
            if b"transfer-encoding: chunked" in data[:end].lower():
                length = len(data) if data.endswith(b"\r\n0\r\n\r\n") else None
                continue
            stated = re.search(rb"(?i)\r\ncontent-length: *(\d+)", data[:end])
            length = end + 4 + (int(stated[1]) if stated else 0)
    return data


class Relay:
    def __init__(self, server_port, count, *more_ports):
        """`count` is called with a trap's name once it has done its harm. Several servers take requests in turn."""
        self._ports, self.count = deque([server_port, *more_ports]), count
        self.stalled = deque()  # connections on which the server still waits for the rest of a body
        self.delayed = deque(maxlen=8)  # requests that the network still holds
        self.resumed = 0  # downloads that went on from within a part
        self._trap, self._busy = None, threading.Lock()
        self._listener = socket.create_server((HOST, 0))
        self.address = f"http://{HOST}:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def arm(self, trap):
        """Waits for the last trap to finish, so the counts are whole when this returns."""
        with self._busy:
            self._trap = trap

    def connect(self):
        self._ports.rotate()
        *ports, last = self._ports
        for port in ports:
            with suppress(ConnectionRefusedError):
                return socket.create_connection((HOST, port), timeout=60)
        return socket.create_connection((HOST, last), timeout=60)

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        for each in (self._listener, *self.stalled):
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, phone):
        with phone, suppress(OSError):
            while reply := self._reply(phone, read_message(phone)):
                phone.sendall(reply)

    def _reply(self, phone, request):
        with self._busy:
            trap = self._trap
            if trap and request.startswith(trap.target):
                trap.passes -= 1
                if trap.passes < 0:
                    self._trap = None
                    reply = trap.spoil(Exchange(self, phone, request, trap.chance))
                    self.count(trap.name)
                    return reply
        return self.forward(request)

    def forward(self, request):
        with self.connect() as server:
            server.sendall(request)
            reply = read_message(server)
        self.resumed += reply.startswith(b"HTTP/1.1 206")
        return reply


@dataclass
class Exchange:
    """One request, and the ways to spoil it."""

    relay: Relay
    phone: socket.socket
    request: bytes
    chance: float

    def drop_request(self):
        pass

    def lose_reply(self):
        self.relay.forward(self.request)

    def delay_request(self):
        """The phone gives up on it, but it arrives in the end."""
        self.relay.delayed.append(self.request)

    def duplicate(self):
        """Both copies are in the server at once."""
        with ExitStack() as stack:
            servers = [stack.enter_context(self.relay.connect()) for _ in range(2)]
            for server in servers:
                server.sendall(self.request)
            self.relay.delayed.append(self.request)
            return [read_message(server) for server in servers][self.chance < 0.5]

    def cut_upload(self):
        with self.relay.connect() as server:
            server.sendall(self._some_of(self.request))

    def stall_upload(self):
        self.relay.stalled.append(server := self.relay.connect())
        server.sendall(self._some_of(self.request))
        if len(self.relay.stalled) > _STALLED_AT_ONCE:
            self.relay.stalled.popleft().close()

    def cut_reply(self):
        self.phone.sendall(self._some_of(self.relay.forward(self.request)))

    def stall_reply(self):
        """Until the phone gives up."""
        self.cut_reply()
        with suppress(ConnectionError):
            self.phone.recv(1)

    def damage_reply(self):
        reply = self.relay.forward(self.request)
        at = len(self._some_of(reply))
        return reply[:at] + bytes([reply[at] ^ 0xFF]) + reply[at + 1 :] if at < len(reply) else None

    def portal(self):
        status = _PORTALS[int(self.chance * len(_PORTALS))]
        return b"HTTP/1.1 %s\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (status, len(_PAGE), _PAGE)

    def kill_server(self, kill):
        """Before, during or just after its commit."""
        with self.relay.connect() as server:
            port = server.getpeername()[1]
            server.sendall(self.request)
            time.sleep(self.chance * 0.004)
            kill(port)

    def _some_of(self, message):
        """Its head and less than all of its body."""
        body = message.index(b"\r\n\r\n") + 4
        return message[: body + int(self.chance * (len(message) - body))]


class Gate:
    """Passes bytes to and from a loopback port. While it is shut, it hangs up on whoever speaks."""

    def __init__(self, port):
        self.is_shut, self.turned_away = False, 0
        self._target, self._listener = port, socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with self._listener, suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=self._listener.accept()[:1], daemon=True).start()

    def _carry(self, near):
        with near, suppress(OSError), socket.create_connection((HOST, self._target)) as far:
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                if self.is_shut:
                    self.turned_away += 1
                    return
                (far if source is near else near).sendall(data)
