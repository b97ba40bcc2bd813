"""Anki's own client and sync server, doing the same jobs on loopback."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from anki.collection import Collection
from loopback import HOST, counting_relay, cpu_seconds

from server.run.serving import free_port


@dataclass(frozen=True)
class Costs:
    round_trips: int
    cpu_ms: float  # of the server, for a finished quiz
    answers_per_second: float  # of a backlog


def measure_anki(folder: Path, quizzes: int, backlog: int, backlogs: int) -> Costs:
    """Anki keeps a database for each student, so the size of the school is nothing to it."""
    port = free_port(HOST, 0)
    settings = {"SYNC_USER1": "s:s", "SYNC_BASE": str(folder / "anki"), "SYNC_HOST": HOST, "SYNC_PORT": str(port)}
    command = [sys.executable, "-m", "anki.syncserver"]
    with subprocess.Popen(command, env=os.environ | settings | {"RUST_LOG": "error"}) as server:
        try:
            _await(port)
            student = _Student(folder / "student.anki2", port)
            with counting_relay(port) as (relay, lines):
                student.quiz()
                student.sync(relay)
            before = cpu_seconds(server.pid)
            for _ in range(quizzes):
                student.quiz()
                student.sync(port)
            cpu = (cpu_seconds(server.pid) - before) / quizzes
            return Costs(len(lines), 1000 * cpu, max(student.backlog_rate(backlog, port) for _ in range(backlogs)))
        finally:
            server.terminate()


def _await(port: int) -> None:
    for _ in range(200):
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError("Anki's server did not start.")


class _Student:
    def __init__(self, path: Path, port: int) -> None:
        self._deck = deck = Collection(str(path))
        for number in range(400):
            note = deck.new_note(deck.models.by_name("Basic"))
            note.fields[:] = f"Question {number}", "Answer"
            deck.add_note(note, 1)
        self._cards, self._asked = list(deck.find_cards("")), 0
        self._auth = deck.sync_login("s", "s", f"http://{HOST}:{port}/")
        deck.close_for_full_sync()
        deck.full_upload_or_download(auth=self._auth, server_usn=None, upload=True)
        deck.reopen(after_full_sync=True)

    def quiz(self) -> None:
        for _ in range(5):
            card = self._deck.get_card(self._cards[self._asked % len(self._cards)])
            card.start_timer()
            self._deck.sched.answerCard(card, 3)
            self._asked += 1

    def sync(self, port: int) -> None:
        self._auth.endpoint = f"http://{HOST}:{port}/"
        self._deck.sync_collection(self._auth, sync_media=False)
        if self._deck.db.scalar("SELECT count(*) FROM revlog WHERE usn = -1"):
            raise RuntimeError("Anki did not sync.")

    def backlog_rate(self, answers: int, port: int) -> float:
        """Reviews are written straight into its log, since answering thousands of cards one by one takes minutes."""
        first = self._deck.db.scalar("SELECT min(id) FROM revlog") - answers
        reviews = [(first + n, self._cards[n % len(self._cards)]) for n in range(answers)]
        self._deck.db.executemany("INSERT INTO revlog VALUES (?, ?, -1, 3, 4, 1, 2500, 21500, 1)", reviews)
        self.quiz()
        began = time.perf_counter()
        self.sync(port)
        return answers / (time.perf_counter() - began)
