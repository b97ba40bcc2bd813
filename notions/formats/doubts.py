"""What a file leaves open. A reader asks where it would otherwise guess, and whoever reads the file shows the doubts.

A preview draws each as a list to choose from, and a command names it. The file is then read again with the answers.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from notions.errors import Refused
from notions.formats.faults import BadFile

Read = TypeVar("Read")


@dataclass(frozen=True)
class Doubt:
    name: str
    question: str
    readings: tuple[tuple[str, str], ...]  # each answer, with its words
    taken: str = ""  # empty: what it concerns is left out until it is answered
    is_option: bool = False  # the file is clear, and this is a matter of taste
    is_answered: bool = False

    @property
    def taken_words(self) -> str:
        return dict(self.readings).get(self.taken, "")


class InDoubt(BadFile):
    """Nothing of the file can be read until a doubt is answered."""


@dataclass
class Doubts:
    answers: Mapping[str, str]
    _met: dict[str, Doubt] = field(default_factory=dict)
    _clues: dict[str, set[str]] = field(default_factory=dict)
    _settled: dict[str, str] = field(default_factory=dict)

    @property
    def met(self) -> tuple[Doubt, ...]:
        return tuple(self._met.values())

    def ask(self, name: str, question: str, readings: Mapping[str, str], likely: str, is_option: bool) -> str:
        if name in self._settled:
            return self._settled[name]
        if (answer := self.answers.get(name, "")) and answer not in readings:
            raise BadFile(f"“{answer[:40]}” does not answer “{name}”. Give one of: {', '.join(readings)[:500]}.")
        if name not in self._met:
            self._met[name] = Doubt(name, question, tuple(readings.items()), answer or likely, is_option, bool(answer))
        return answer or likely

    def note_clue(self, name: str, reading: str) -> None:
        self._clues.setdefault(name, set()).add(reading)

    def settle(self) -> bool:
        """Drops each open doubt whose clues all agree. True if there was one."""
        agreed = {name: min(found) for name, found in self._clues.items() if len(found) == 1}
        settled = {name: agreed[name] for name, doubt in self._met.items() if name in agreed and not doubt.is_answered}
        self._settled |= settled
        return bool([self._met.pop(name) for name in settled])


_CURRENT: ContextVar[Doubts | None] = ContextVar("doubts", default=None)


@contextmanager
def doubting(answers: Mapping[str, str] | None = None) -> Iterator[Doubts]:
    """Gathers the doubts of whatever is read in the block. Outside one, each gets its likely reading."""
    token = _CURRENT.set(doubts := Doubts(answers or {}))
    try:
        yield doubts
    finally:
        _CURRENT.reset(token)


def asked(name: str, question: str, readings: Mapping[str, str], likely: str = "") -> str:
    """The answer if there is one, or else the likely reading. With neither, leave out what it concerns."""
    return doubts.ask(name, question, readings, likely, is_option=False) if (doubts := _CURRENT.get()) else likely


def chosen(name: str, question: str, readings: Mapping[str, str], usual: str) -> str:
    return doubts.ask(name, question, readings, usual, is_option=True) if (doubts := _CURRENT.get()) else usual


def required(place: object, name: str, question: str, readings: Mapping[str, str]) -> str:
    if answer := asked(name, question, readings):
        return answer
    raise InDoubt(f"{place}: {question}")


def clue(name: str, reading: str) -> None:
    """Something elsewhere in the file that speaks for a reading."""
    if doubts := _CURRENT.get():
        doubts.note_clue(name, reading)


def with_clues(read: Callable[[], Read]) -> Read:
    """Reads a second time if the clues that the first reading found settle a doubt."""
    if not (doubts := _CURRENT.get()):
        with doubting():
            return with_clues(read)
    first = read()
    return read() if doubts.settle() else first


def answers_in(pairs: tuple[str, ...]) -> dict[str, str]:
    """From a command's `--read NAME=ANSWER`."""
    answers = {name: answer for name, _, answer in (pair.rpartition("=") for pair in pairs)}
    if "" in answers:
        raise Refused("Write --read NAME=ANSWER, as the command's own lines on what is in doubt show it.")
    return answers
