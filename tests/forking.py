"""Real processes that start at once, forked from one that has already imported the server.

A new interpreter spends one or two seconds on those imports, and the tests start hundreds of processes.
"""

import multiprocessing.connection
import os
import subprocess
import tempfile
import threading
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.db import connections

PROCESSES = multiprocessing.get_context("forkserver")
_PRELOADING = "tests.preloading"
PROCESSES.set_forkserver_preload([_PRELOADING])
_TO_STOP = 60  # seconds
_exit_codes = threading.Lock()  # each can be read once, and starting a process reads the others'


class Forked:
    """Calls `work` in a process with that environment. It is handled as a `Popen` is, and `with` stops it."""

    def __init__(self, environment, work, *arguments, stdout=None, stderr=None):
        orders = dict(environment), stdout, stderr, work, arguments
        self._process = PROCESSES.Process(target=_begin, args=orders, daemon=True)  # so that it ends with the tests
        with _exit_codes:
            self._process.start()
        self.pid, self.terminate, self.kill = self._process.pid, self._process.terminate, self._process.kill

    def poll(self):
        with _exit_codes:
            return self._process.exitcode

    def wait(self):
        multiprocessing.connection.wait([self._process.sentinel])
        return self.poll()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.terminate()
        obeyed = multiprocessing.connection.wait([self._process.sentinel], _TO_STOP)
        if not obeyed:
            self.kill()
        self.wait()
        assert obeyed, "The process did not stop when asked to."


def completed(environment, work, *arguments):
    """As `subprocess.run` gives it, with what was printed."""
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        with Forked(environment, work, *arguments, stdout=stdout, stderr=stderr) as process:
            return subprocess.CompletedProcess(arguments, process.wait(), stdout.read_text(), stderr.read_text())


def _begin(environment, stdout, stderr, work, arguments):
    import_module(_PRELOADING)  # the fork server keeps quiet about an import that failed
    multiprocessing.current_process().daemon = False  # or a server could start no workers
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate((stdout, stderr), 1):
        if path:
            with Path(path).open("w") as file:
                os.dup2(file.fileno(), descriptor)
    try:
        work(*arguments)
    finally:
        if settings.configured:
            connections.close_all()  # as the end of an interpreter would
