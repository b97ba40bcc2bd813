"""An honest class syncs while others abuse the server in every known way at once, under a cap on its memory."""

import json
import resource
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count

import numpy as np
import psutil
from loopback import HOST, fire, http_post, scratch_home
from report import Figure, Options, at_most, run

from notions.learner.records import new_id, to_plain
from server.run.demo.server_process import ServerProcess
from server.run.serving import free_port

_CLASS, _CAP = 30, 3 * 2**30  # bytes for each process


def measure(options: Options) -> Iterator[Figure]:
    with scratch_home(), ExitStack() as stack:
        from big_school import BigSchool, Student

        from server.accounts.models import User
        from server.insights.reports.models import ReportCard
        from server.traces import log

        school, seconds = BigSchool(_CLASS + 5, 100 * (_CLASS + 5)), 20 if options.quick else 60
        honest, (forger, heavy, hoarder, flooder, slow) = school.students[:_CLASS], school.students[_CLASS:]
        flood = [log.entry(each, vouched=True) for each in school.quizzes(4000 if options.quick else 50_000)]
        log.append(User.objects.get(username=flooder.username).pk, flood, 7, time.time() - 7 * 86_400)

        def quizzes(number: int, **changed: object) -> list[dict[str, object]]:
            return [to_plain(each) | changed for each in school.quizzes(number)]

        def sync(student: Student, **fields: object) -> bytes:
            return http_post("/api/sync", {"clock": time.time(), "cursor": student.cursor} | fields, student.token)

        def afresh(student: Student, records: list[dict[str, object]]) -> Callable[[], bytes]:
            """The same records under new ids each time, at little cost to this process."""
            request = sync(student, records=[each | {"id": "@" * 8 + new_id()[8:]} for each in records])
            return lambda: request.replace(b"@" * 8, new_id()[:8].encode())

        numbers, long_list = count(), sync(heavy, records=[{"kind": "suggested", "chapters": [0] * 1_600_000}])
        abuses: list[Callable[[], bytes]] = [
            afresh(forger, quizzes(700, correct=True, version="0" * 8 + "." + "0" * 8, right=500)),
            lambda: long_list,
            partial(bytes, sync(heavy, releases={str(n): 0 for n in range(380_000)})),
            afresh(hoarder, quizzes(70, course="nowhere", response=["x" * 900] * 8)),
            afresh(flooder, quizzes(700)),
            lambda: http_post(
                "/api/sign-in", {"username": honest[next(numbers) % _CLASS].username, "password": "guess"}
            ),
            lambda: http_post(
                "/api/sign-up", {"username": new_id(), "name": "x", "password": new_id(), "class_code": "AAAA-AAAA"}
            ),
        ]
        quiz_syncs = [afresh(honest[n % _CLASS], quizzes(1))() for n in range(10 * seconds)]
        resource.setrlimit(resource.RLIMIT_DATA, (_CAP, _CAP))
        server = stack.enter_context(ServerProcess(free_port(HOST, 0), workers=2, jobs=True))
        time.sleep(15)  # for the nightly jobs, which a new worker does at once
        fire(server.port, [sync(each) for each in honest], [0.1 * n for n in range(_CLASS)])
        for _ in range(500):
            idle = stack.enter_context(socket.create_connection((HOST, server.port)))
            idle.sendall(http_post("/api/sync", {"clock": 0}, slow.token * (next(numbers) % 2))[:-1])
        stop, began = threading.Event(), time.time()
        threads = [threading.Thread(target=_repeat, args=(server.port, each, stop)) for each in abuses]
        for thread in threads:
            thread.start()
        waits, replies = zip(*fire(server.port, quiz_syncs, [n / 10 for n in range(len(quiz_syncs))]), strict=True)
        memory = max(each.memory_info().rss for each in psutil.Process().children(recursive=True))
        stop.set()
        stored = [
            b" 200 " in each[:15] and json.loads(each.partition(b"\r\n\r\n")[2])["verdicts"][0]["status"] == "stored"
            for each in replies
        ]
        renewed = ReportCard.objects.filter(student__username__in=[each.username for each in honest], made__gt=began)
        yield at_most(f"honest syncs that failed, of {len(stored)}", stored.count(False), 0)
        yield Figure("their median: ms", 1000 * float(np.median(waits)))
        yield at_most("their p99: ms", 1000 * float(np.quantile(waits, 0.99)), 250)
        yield at_most("honest students whose reports were not renewed meanwhile", _CLASS - renewed.count(), 0)
        yield Figure("the largest process at the end: MB", memory / 1e6)
    for thread in threads:
        thread.join()


def _repeat(port: int, request: Callable[[], bytes], stop: threading.Event) -> None:
    """The pause is a network's round trip."""
    while not stop.wait(0.02):
        with suppress(OSError), socket.create_connection((HOST, port)) as line:
            line.sendall(request())
            while line.recv(1 << 20):
                pass


if __name__ == "__main__":
    run(__doc__, measure)
