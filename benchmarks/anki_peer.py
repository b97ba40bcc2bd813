"""Anki's own client and sync server, doing the same jobs on loopback."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from anki.collection import Collection
from loopback import HOST, timed_syncs

from server.run.serving import free_port


def measure_anki(folder: Path, round_trip: float) -> tuple[float, float]:
    """As `timed_syncs`. Anki keeps a database for each student, so the size of the school is nothing to it."""
    port = free_port(HOST, 0)
    settings = {"SYNC_USER1": "s:s", "SYNC_BASE": str(folder / "anki"), "SYNC_HOST": HOST, "SYNC_PORT": str(port)}
    command = [sys.executable, "-m", "anki.syncserver"]
    with subprocess.Popen(command, env=os.environ | settings | {"RUST_LOG": "error"}) as server:
        try:
            _await(port)
            student = _Student(folder / "student.anki2", port)
            return timed_syncs(port, round_trip, student.quiz, student.sync)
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
