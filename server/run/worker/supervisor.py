"""The worker that `cinq serve` keeps beside it."""

import os
import subprocess
import threading
from contextlib import suppress

from server.infra.launching import module_command

_BEFORE_RESTART = 5.0  # seconds
_TO_STOP = 2.0


class SupervisedWorker:
    """A worker process that is restarted if it dies, as it may when a refit runs out of memory."""

    def __enter__(self) -> None:
        self._stopping = threading.Event()
        self._start()
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_TO_STOP)
        self._process.kill()

    def _start(self) -> None:
        command = module_command("server", "worker", "--parent", os.getpid())
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def _keep_alive(self) -> None:
        while not self._stopping.wait(_BEFORE_RESTART):
            if self._process.poll() is not None:
                self._start()
