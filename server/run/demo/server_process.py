"""`cinq serve` as a process of its own, on loopback."""

import ssl
import subprocess
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPSConnection

from notions.errors import Refused
from server.infra.launching import module_command

HOST = "127.0.0.1"
_PATIENCE = 120.0  # seconds; a busy machine can take over half a minute to start it


class ServerProcess:
    def __init__(
        self,
        port: int,
        environment: Mapping[str, str] | None = None,
        self_signed: bool = False,
        workers: int = 1,
        jobs: bool = False,
    ) -> None:
        self.port = port
        self.address = f"{'https' if self_signed else 'http'}://{HOST}:{port}"
        self._options = ["--self-signed"] if self_signed else []
        self._jobs = [] if jobs else ["--no-worker"]
        self._environment, self._workers = environment, workers
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "ServerProcess":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Returns once it answers."""
        options = "--port", self.port, "--workers", self._workers, *self._options, *self._jobs
        self._process = self._launch("serve", *options)
        deadline = time.monotonic() + _PATIENCE
        try:
            while not self.answers():
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise Refused("The server did not start.")
                time.sleep(0.02)
        except BaseException:  # Ctrl-C too: no `with` block holds the process yet
            self.stop()
            raise

    def _launch(self, *arguments: object) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(module_command("server", *arguments), env=self._environment, stdout=subprocess.DEVNULL)

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def connect(self) -> HTTPConnection:
        if not self._options:
            return HTTPConnection(HOST, self.port, timeout=_PATIENCE)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # our own child, on loopback
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return HTTPSConnection(HOST, self.port, timeout=_PATIENCE, context=context)

    def answers(self) -> bool:
        with suppress(OSError), closing(self.connect()) as connection:
            connection.request("GET", "/api/health")
            return connection.getresponse().status == HTTPStatus.OK
        return False

    def wait(self) -> int:
        return self._process.wait() if self._process else 0

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
