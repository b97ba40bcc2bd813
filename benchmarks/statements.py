"""Statements a second, to a file and to a record store on loopback, and the memory that it takes. Simulated answers."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
from loopback import HOST, scratch_home
from report import Figure, Options, at_most, note, run

from server.infra.launching import module_command

_ANSWERS_A_STUDENT = 500


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home(), _store() as (address, ids):
        from big_school import BigSchool
        from django.db import transaction

        from server.accounts.models import Origin
        from server.accounts.people import student_without_sign_in
        from server.integrations.xapi.models import RecordStore
        from server.traces import log

        school, students = BigSchool(1, _ANSWERS_A_STUDENT), 1
        entries = [log.entry(each, vouched=True) for each in school.quizzes(_ANSWERS_A_STUDENT // 5)]
        for answers in (10_000, 100_000) if options.quick else (100_000, 1_000_000):
            note(f"Simulating {answers:,} answers…")
            with transaction.atomic():
                while students < answers // _ANSWERS_A_STUDENT:
                    (student := student_without_sign_in(f"s{students}", "Student", Origin.SIMULATED)).save()
                    log.append(student.pk, entries, 7, time.time())
                    students += 1
            expected = answers + answers // 5
            with tempfile.TemporaryDirectory() as folder:
                command = module_command("server", "export-statements", Path(folder, "out.jsonl"), "--simulated")
                yield from _figures(f"{answers:,} answers to a file", expected, command)
            ids.clear()
            RecordStore.objects.all().delete()
            RecordStore.objects.create(address=address, username="school", password="secret", simulated=True)
            code = "import server.run.startup as s; s.open_database(); "
            code += "import server.integrations.xapi.sending as x; x.send_due.call()"
            yield from _figures(f"{answers:,} answers to a store", expected, [command[0], "-c", code])
            wrong = abs(expected - len(set(ids))) + len(ids) - len(set(ids))
            yield at_most(f"{answers:,} answers to a store: statements missing or sent twice", wrong, 0)


def _figures(name: str, statements: int, command: list[str]) -> Iterator[Figure]:
    """Of a process of its own, start-up included."""
    before, began, peak = os.times(), time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{name} failed.")
    yield Figure(f"{name}: statements a second", statements / (time.perf_counter() - began))
    yield Figure(f"{name}: statements a CPU second", statements / (sum(os.times()[2:4]) - sum(before[2:4])))
    yield Figure(f"{name}: peak memory, MB", peak / 1e6)


@contextmanager
def _store() -> Iterator[tuple[str, list[str]]]:
    """Takes every statement, and keeps only its id."""
    ids: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            batch = [each["id"] for each in json.loads(self.rfile.read(int(self.headers["Content-Length"])))]
            ids.extend(batch)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(batch).encode())

        def log_message(self, format: str, *arguments: object) -> None:
            pass

    with HTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}/", ids
        server.shutdown()


if __name__ == "__main__":
    run(__doc__, measure)
