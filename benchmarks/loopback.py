"""Putting load on a server on loopback, and measuring what it cost."""

import asyncio
import ctypes
import gc
import json
import os
import queue
import re
import socket
import socketserver
import struct
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

from server.run.startup import open_database

HOST = "127.0.0.1"
_SO_ATTACH_FILTER, _BPF_RETURN = 26, 6  # Linux's


@contextmanager
def scratch_home() -> Iterator[Path]:
    """An empty installation for this process and those that it starts. Import Django's models inside it."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CINQ_HOME"] = folder
        for name in ("DATABASE_URL", "CINQ_FILES", "CINQ_BACKUPS"):
            os.environ.pop(name, None)
        open_database()
        yield Path(folder)


def cpu_seconds(pid: int) -> float:
    """Of a process and all its children."""
    process = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


def http_post(path: str, message: object, token: str = "") -> bytes:
    body = json.dumps(message).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n"
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def fire(port: int, requests: Sequence[bytes], moments: Sequence[float]) -> list[tuple[float, bytes]]:
    """Sends each on a connection of its own at its moment. A wait counts from that moment, however late it left."""

    async def send(request: bytes, due: float) -> tuple[float, bytes]:
        await asyncio.sleep(due - time.perf_counter())
        reply = b""
        with suppress(OSError, TimeoutError):
            async with asyncio.timeout(30):
                reader, writer = await asyncio.open_connection(HOST, port)
                writer.write(request)
                reply = await reader.read()
                writer.close()
        return time.perf_counter() - due, reply

    async def send_all() -> list[tuple[float, bytes]]:
        start = time.perf_counter() + 0.1 + len(requests) / 20_000  # making the tasks takes time too
        return await asyncio.gather(*(send(each, start + at) for each, at in zip(requests, moments, strict=True)))

    gc.disable()  # a pause of this process would count as the server's
    try:
        return asyncio.run(send_all())
    finally:
        gc.enable()


def fall_silent(port: int, request: bytes) -> socket.socket:
    """A phone that goes out of range just before the end of its request: it hears nothing more, and closes nothing."""
    phone = socket.create_connection((HOST, port))
    phone.sendall(request[:-1])
    time.sleep(0.05)  # for the acknowledgement
    drop_all = ctypes.create_string_buffer(struct.pack("HBBI", _BPF_RETURN, 0, 0, 0))
    phone.setsockopt(socket.SOL_SOCKET, _SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(drop_all)))
    return phone


@contextmanager
def counting_relay(
    port: int, round_trip: float = 0.0, sizes: list[int] | None = None
) -> Iterator[tuple[int, list[bytes]]]:
    """A port that passes everything on to `port`, and the request lines that have gone through it.

    Bytes take half of `round_trip` seconds each way, and opening a connection takes a whole one, as TCP's does.
    `sizes` gets the length of each piece that passes, either way.
    """
    lines: list[bytes] = []

    def copy(source: socket.socket, sink: socket.socket) -> None:
        on_the_way = queue.SimpleQueue[tuple[float, bytes]]()

        def receive() -> None:
            with suppress(OSError):
                while data := source.recv(1 << 16):
                    lines.extend(re.findall(rb"^(?:GET|POST) /\S* HTTP/1.1", data))
                    if sizes is not None:
                        sizes.append(len(data))
                    on_the_way.put((time.perf_counter() + round_trip / 2, data))
            on_the_way.put((0, b""))

        threading.Thread(target=receive, daemon=True).start()
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for due, data in iter(on_the_way.get, (0, b"")):
                time.sleep(max(due - time.perf_counter(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            time.sleep(round_trip)
            with socket.create_connection((HOST, port)) as server:
                threading.Thread(target=copy, args=(self.request, server), daemon=True).start()
                copy(server, self.request)

    with socketserver.ThreadingTCPServer((HOST, 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay.server_address[1], lines
        relay.shutdown()


def timed_syncs(
    port: int, round_trip: float, take_quiz: Callable[[], object], sync: Callable[[int], object]
) -> tuple[float, float]:
    """The requests and the seconds that `sync` takes through a relay, after a quiz: the medians of five."""
    requests, seconds = [], []
    with counting_relay(port, round_trip) as (relay, lines):
        for _ in range(5):
            take_quiz()
            lines.clear()
            began = time.perf_counter()
            sync(relay)
            seconds.append(time.perf_counter() - began)
            requests.append(len(lines))
    return median(requests), median(seconds)
