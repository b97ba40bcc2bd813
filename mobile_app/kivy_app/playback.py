"""Plays a course's recordings, one at a time."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from kivy.clock import Clock


class Playback:
    """Kivy plays only from a file, which it knows by its suffix."""

    def __init__(self, mp3: bytes) -> None:
        from kivy.core.audio import SoundLoader

        self.sound: Any = None
        self._file: Path | None = None
        with suppress(Exception):  # a full disk, or one of Java's errors
            with tempfile.NamedTemporaryFile(suffix=".mp3", delete=False) as file:
                self._file = Path(file.name)
                file.write(mp3)
            self.sound = SoundLoader.load(file.name)

    @property
    def is_playable(self) -> bool:
        return bool(self.sound and self.sound.length > 0)

    def start(self, on_end: Callable[[], object]) -> None:
        # Android tells of the end from a thread of its own.
        self.sound.bind(on_stop=lambda _: self.sound and Clock.schedule_once(lambda _: self.sound and on_end()))
        self.sound.play()

    def close(self) -> None:
        sound, self.sound = self.sound, None
        if sound:
            sound.unload()
        if self._file:
            self._file.unlink(missing_ok=True)


@lru_cache(maxsize=16)
def can_play(mp3: bytes) -> bool:
    playback = Playback(mp3)
    try:
        return playback.is_playable
    finally:
        playback.close()
