"""What the simulation runs against: one school's server, or a district whose machines share no folder."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, suppress

from server.run.demo.server_process import HOST
from tests.faults import office
from tests.faults.relay import Gate
from tests.live_school import School
from tests.private_s3 import Machine
from tests.waiting import until

_RECORDS = "FROM traces_record JOIN accounts_user AS u ON u.id = student_id"
_KILLED = "Its process was stopped before it finished."


class Site:
    """`office` is where the staff's commands run."""

    def __init__(self, office, servers):
        self.office, self._servers = office, {server.port: server for server in servers}
        self.ports, self.down = list(self._servers), set(self._servers)

    def start(self):
        """Whatever is not running."""
        while self.down:
            self._servers[self.down.pop()].start()

    def close(self):
        for server in self._servers.values():
            server.stop()

    def kill_server(self, port):
        _kill_family(self._servers[port].pid)
        assert self._servers[port].wait() == -signal.SIGKILL
        with suppress(ConnectionError):  # until its workers have let go of the port
            while True:
                socket.create_connection((HOST, port)).close()
                time.sleep(0.01)
        self.down.add(port)

    def kill_all(self):
        for port in set(self.ports) - self.down:
            self.kill_server(port)

    def stored(self, student=None):
        """The ids of the records."""
        rows = self.office.query(f"SELECT {self._HEX_ID}, username {_RECORDS}")
        return {id for id, username in rows if student in (None, username)}


class OneSchool(Site):
    _HEX_ID = "lower(hex(uid))"

    def __init__(self, folder):
        school = School(folder)
        super().__init__(school, [school.server])
        self._copy = folder / "copy"

    def copy(self):
        shutil.rmtree(self._copy, ignore_errors=True)
        shutil.copytree(self.office.home, self._copy, ignore=shutil.ignore_patterns("cinq.sqlite3*"))
        with ExitStack() as stack:
            paths = (folder / "cinq.sqlite3" for folder in (self.office.home, self._copy))
            source, target = (stack.enter_context(closing(sqlite3.connect(path))) for path in paths)
            source.backup(target)

    def restore(self):
        shutil.rmtree(self.office.home)
        shutil.copytree(self._copy, self.office.home)

    def audit(self):
        assert self.office.query("PRAGMA integrity_check") == [("ok",)]
        return {}


class District(Site):
    """Two servers, two workers and an office, each with a home of its own."""

    _HEX_ID = "encode(uid, 'hex')"

    def __init__(self, folder, postgresql, s3):
        self.store = Gate(s3.port)
        shared = s3.new_prefix() | {"DATABASE_URL": postgresql.new_database()}
        gated = shared | {"AWS_ENDPOINT_URL": f"http://{HOST}:{self.store.port}"}
        super().__init__(
            Machine(folder / "office", shared), [Machine(folder / f"server-{n}", gated).server for n in "ab"]
        )
        self._workers = dict.fromkeys(Machine(folder / f"worker-{n}", shared) for n in "ab")
        self._backup, self._restores = folder / "backup.zip", 0

    def start(self):
        for machine, process in self._workers.items():
            self._workers[machine] = process or machine.start("worker")
        super().start()

    def close(self):
        self._kill_workers(*self._workers)
        super().close()
        self.store.close()

    def kill_worker(self, rng):
        """Soon after a refit is queued."""
        self.office.run("refit", office.COURSE, "--background")
        time.sleep(rng.uniform(0, 1))
        self._kill_workers(rng.choice(list(self._workers)))

    def _kill_workers(self, *machines):
        for machine in machines:
            if process := self._workers[machine]:
                _kill_family(process.pid)
                process.wait()
                self._workers[machine] = None

    def kill_all(self):
        assert all(process.poll() is None for process in self._workers.values() if process), "a worker ended by itself"
        self._kill_workers(*self._workers)
        super().kill_all()
        others = "datname = current_database() AND pid != pg_backend_pid() AND backend_type = 'client backend'"
        until(lambda: not self.office.query(f"SELECT 1 FROM pg_stat_activity WHERE {others}"))

    def copy(self):
        self._backup.unlink(missing_ok=True)
        self.office.cinq("backup", self._backup)

    def restore(self):
        """In turn, later work is dropped and carried over."""
        self._restores += 1
        self.office.cinq("restore", self._backup, *["--drop-later-work"] * (self._restores % 2))

    def audit(self):
        """The workers finish every job, and none fails but by a kill."""
        assert all(process.poll() is None for process in self._workers.values()), "a worker ended by itself"
        until(lambda: not any(job["state"] in ("waiting", "running") for job in self.office.do(office.jobs)))
        jobs = self.office.do(office.jobs)
        assert [job for job in jobs if job["state"] == "failed" and job["outcome"] != _KILLED] == []
        done = sum(job["state"] == "done" for job in jobs)
        return {"jobs": {"done": done, "cut short by a kill": len(jobs) - done}}


def _kill_family(process):
    for each in _family(process):
        with suppress(ProcessLookupError):
            os.kill(each, signal.SIGKILL)


def _family(process):
    children = subprocess.run(["pgrep", "-P", str(process)], capture_output=True).stdout.split()
    return [process, *(each for child in children for each in _family(int(child)))]
