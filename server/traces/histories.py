"""A student's whole log in a course, read lightly: few of its rows ever need to become records."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from pydantic_core import from_json

from notions.course.release import Release
from notions.learner import records
from notions.learner.attempts import Attempt
from notions.learner.brief import Purpose
from notions.learner.past import RECENT
from notions.learner.regrades import regraded
from server.courses.models import QuestionVersion
from server.infra.sql import batches, rows
from server.traces import log
from server.traces.columns import variant_in
from server.traces.ids import id_from_bytes
from server.traces.models import Record

MOST_READ = 100_000  # of a student's latest records: three years at nearly a hundred a day
_ANSWER, _END, _OFFER = records.Answer.kind, records.SittingEnd.kind, records.Suggested.kind
_OF_STUDENT = "FROM traces_record WHERE student_id = %s AND number > %s AND number <= %s AND course = %s"
_ANSWERS = f"""
    SELECT time, sitting, coalesce(position, 0), uid, graded_by_id, version_id, correct,
    coalesce(purpose, '{Purpose.CHAPTER}'), coalesce(assignment, ''), rest, id
    {_OF_STUDENT} AND graded_by_id IS NOT NULL
"""
_OTHERS = f"""
    SELECT time, uid, kind, sitting, chapter, purpose, logged_correct, rest
    {_OF_STUDENT} AND kind IN (%s, %s, %s, %s, %s, %s)
"""
_KINDS = _END, _OFFER, records.Regrade.kind, records.Goal.kind, records.LessonRead.kind, records.OutsideAnswer.kind


class End(NamedTuple):
    id: bytes
    time: float
    chapter: str


@dataclass(eq=False)
class History:
    student: int
    course: str
    number: int  # of the last record that it covers
    answers: list[Attempt] = field(default_factory=list)  # those that the server graded, in the order of a replay
    rows: dict[bytes, int] = field(default_factory=dict)  # each answer's primary key
    ends: dict[str, End] = field(default_factory=dict)  # by sitting
    regrades: dict[str, list[bytes]] = field(default_factory=lambda: defaultdict(list))  # by sitting
    telling: list[bytes] = field(default_factory=list)  # the other records that no later one has made needless
    outside: list[records.OutsideAnswer] = field(default_factory=list)  # the latest first

    def read(self, ids: Iterable[bytes]) -> list[records.Record]:
        own = Record.objects.filter(student=self.student)
        return [each for some in batches([*map(id_from_bytes, ids)]) for each in own.filter(uid__in=some).read()]

    def others(self) -> "list[records.Record]":
        """All that a replay needs besides the answers. A regrade changes the score in its sitting's end."""
        told = set(self.telling)
        changed = {sitting for sitting in self.regrades if sitting in self.ends and self.ends[sitting].id in told}
        told.update(id for sitting in changed for id in self.regrades[sitting])
        told.update(each.id for each in (self.answers if changed else ()) if each.sitting in changed)
        return [*regraded(self.read(told)), *self.outside]


class Histories:
    """Reads them for one release, and looks each version of a question up once."""

    def __init__(self, release: Release) -> None:
        self._course, self._bank = release.manifest.course, release.outline.bank.index
        self._items: dict[int | None, str] = {None: ""}
        self._item_of = cache(self._item)

    def _item(self, graded_by: int, asked: int | None) -> str:
        """As in `regraded`: where the release lacks the new key, an answer keeps the version that was asked."""
        item = self._items[graded_by]
        return item if item in self._bank else self._items[asked] or item

    def of(self, student: int) -> History:
        history = History(student, self._course, last := log.last_number(student))
        whose, named = (student, last - MOST_READ, last, self._course), cache(id_from_bytes)
        found, items, item_of = rows(_ANSWERS, *whose), self._items, self._item_of
        for some in batches([*({row[4] for row in found} | {row[5] for row in found}) - items.keys()]):
            items |= QuestionVersion.objects.filter(pk__in=some).values_list("pk", "item")
        history.rows = {row[3]: row[-1] for row in found}
        light = [
            (
                time,
                named(sitting),
                position,
                id,
                item,
                rest and variant_in(rest),
                bool(right),
                right is None,
                purpose,
                test,
            )
            for time, sitting, position, id, graded_by, asked, right, purpose, test, rest, _ in found
            for item in [item_of(graded_by, asked)]
        ]
        light.sort()
        history.answers = list(map(tuple.__new__, repeat(Attempt), light))  # twice as quick as calling `Attempt`
        _note_others(history, rows(_OTHERS, *whose, *_KINDS), named)
        return history


def _note_others(history: History, found: list[Any], named: Callable[[bytes], str]) -> None:
    """Goes back in time, and takes a record as telling if it says anything that no later one has."""
    met: set[object] = set()
    ends = offers = 0
    says: set[object]
    for time, id, kind, sitting, chapter, purpose, correct, rest in sorted(found, reverse=True):
        if kind == _END:
            history.ends.setdefault(named(sitting), End(id, time, chapter or ""))
            ends += 1
            says = {(kind, purpose, chapter), (kind, min(ends, RECENT))}
        elif kind == _OFFER:  # the latest is kept apart from those before it
            says = set(from_json(rest)["chapters"]) if offers else {(kind, 0)}
            offers += 1
        elif kind == records.Regrade.kind:
            history.regrades[named(sitting)].append(id)
            continue
        elif kind == records.OutsideAnswer.kind:
            told = {"chapter": chapter or "", "correct": bool(correct)} | from_json(rest)
            history.outside.append(
                records.OutsideAnswer(id=id_from_bytes(id), course=history.course, time=time, **told)
            )
            continue
        else:
            says = {(kind, chapter, rest) if chapter else (kind, "")}
        if not says <= met:
            met |= says
            history.telling.append(id)
