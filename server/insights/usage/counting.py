"""Counts visits, quizzes, followed recommendations and opinions, one student's log at a time.

The terms are those of the notion-graph paper's trace analysis. A recommendation is followed when it is tapped, however
long the student then stays.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Max
from pydantic_core import from_json

from irt.tracer import DAY
from notions.learner.brief import Purpose
from notions.learner.records import (
    Answer,
    Followed,
    LessonRead,
    Opinion,
    ProblemReport,
    SittingEnd,
    Suggested,
    SurveyReply,
)
from server.accounts.models import Role, User
from server.infra.sql import placeholders, rows
from server.insights.usage.models import (
    ESSENTIAL,
    EVERY_COURSE,
    MINUTES_BETWEEN_VISITS,
    PERIODS,
    WEEKS,
    UseCount,
    UseScope,
)
from server.traces.models import Record

_KINDS = [
    kind.kind for kind in (Answer, SittingEnd, Suggested, Followed, LessonRead, ProblemReport, Opinion, SurveyReply)
]
# Plain SQL, and only the columns that are counted: a district has tens of millions of records.
_LOG = f"""
    SELECT time, kind, course, imported, sitting, grade, purpose, rest FROM traces_record
    WHERE student_id = %s AND kind IN {placeholders(_KINDS)} ORDER BY number
"""
_STUDENTS_A_STEP = 100


class _Event(NamedTuple):
    time: float
    kind: str
    course: str
    imported: bool
    sitting: bytes | None
    grade: int | None
    purpose: str | None
    rest: str

    @property
    def said(self) -> dict[str, Any]:
        """The record's keys that have no column."""
        return from_json(self.rest) if self.rest else {}


@dataclass(slots=True)
class _Quiz:
    first: _Event
    answers: int = 0
    end: _Event | None = None
    offered: int = 0  # chapters
    followed: frozenset[int] = frozenset()  # ranks


# Names of figures, each of which goes up by one in every period that holds that time.
_Dated = tuple[float, Sequence[str]]


def count_use(now: float, progress: Callable[[str], None] = lambda _: None) -> UseCount:
    last_record = Record.objects.aggregate(last=Max("pk"))["last"] or 0
    students = list(User.objects.filter(role=Role.STUDENT).values_list("pk", "origin"))
    tallies = defaultdict[str, Counter[str]](Counter)
    for done, (student, origin) in enumerate(students):
        if done % _STUDENTS_A_STEP == 0:
            progress(f"{done:,} of {len(students):,} students counted")
        for course, periods in _by_course(student, now).items():
            for days, own in periods.items():
                tallies[str(UseScope(origin, course, days))].update(own)
    with transaction.atomic():
        UseCount.objects.all().delete()
        return UseCount.objects.create(
            counted=datetime.fromtimestamp(now, UTC), last_record=last_record, tallies=tallies
        )


def _by_course(student: int, now: float) -> dict[str, dict[int, Counter[str]]]:
    """A visit that takes in two courses is one for each of them, and one in all."""
    log = list(map(_Event._make, sorted(rows(_LOG, student, *_KINDS), key=itemgetter(0))))
    courses, in_all = {event.course for event in log}, _by_period(log, now)
    return {EVERY_COURSE: in_all} | {
        course: in_all if len(courses) == 1 else _by_period([each for each in log if each.course == course], now)
        for course in courses
    }


def _by_period(log: list[_Event], now: float) -> dict[int, Counter[str]]:
    """The totals of each of `PERIODS` that has any."""
    own = [event for event in log if not event.imported]
    figures: list[_Dated] = [(event.time, ("imported",)) for event in log if event.imported]
    figures += chain(_visits(own, now), _quizzes(own), _opinions(own), _survey_replies(own))
    return {days: totals for days in PERIODS if (totals := _within(figures, now - days * DAY if days else -math.inf))}


def _within(figures: Iterable[_Dated], since: float) -> Counter[str]:
    """One student's totals since that time, with 0 or 1 for each count of students."""
    own = Counter(chain.from_iterable(names for time, names in figures if time >= since))
    own.update(
        students=int(own["visits"] > 0),
        students_with_quiz=int(own["quizzes"] > 0),
        followed_once=int(own["chosen"] >= 1),
        followed_twice=int(own["chosen"] >= 2),
    )
    own.update([f"students/{name}" for name in own if name.startswith("opinions/")])
    return +own


def _visits(events: list[_Event], now: float) -> Iterator[_Dated]:
    visits, last = list[tuple[float, list[str]]](), -math.inf
    for event in events:
        if event.time - last > MINUTES_BETWEEN_VISITS * 60:
            visits.append((event.time, kinds := list[str]()))
        kinds.append(event.kind)
        last = event.time
    for began, kinds in visits:
        names = ["visits"] + ["visits_with_quiz"] * (Answer.kind in kinds) + ["lessons"] * kinds.count(LessonRead.kind)
        if (weeks_ago := int(max(now - began, 0) // (7 * DAY))) < WEEKS:
            names.append(f"week/{weeks_ago}")
        yield began, names


def _quizzes(events: list[_Event]) -> Iterator[_Dated]:
    """Counts for each quiz, all dated by its start, so that a suggestion and its tap fall in the same period."""
    quizzes: dict[bytes, _Quiz] = {}
    for event in events:
        if event.sitting is None:
            continue
        if not (quiz := quizzes.get(event.sitting)):
            quiz = quizzes[event.sitting] = _Quiz(event)
        match event.kind:
            case Answer.kind:
                quiz.answers += 1
            case SittingEnd.kind:
                quiz.end = event
            case Suggested.kind:
                quiz.offered = len(event.said["chapters"])
            case Followed.kind:
                quiz.followed |= {event.said["rank"]}
    for quiz in quizzes.values():
        if quiz.answers:
            names = ["quizzes"] + ["answers"] * quiz.answers
            if end := quiz.end:
                strategy = end.said.get("strategy") or ""
                names += "finished", *_following(end.purpose, strategy, quiz.first.grade, quiz.offered, quiz.followed)
            yield quiz.first.time, names


@lru_cache(maxsize=10_000)
def _following(
    purpose: str | None, strategy: str, grade: int | None, offered: int, followed: frozenset[int]
) -> tuple[str, ...]:
    """Counts of suggestions offered and followed. A chapter's quiz is assumed to have offered an Essential."""
    ranks = {*range(1, min(offered, 3) + 1)}
    if purpose in (None, Purpose.CHAPTER):
        ranks.add(ESSENTIAL)
    if not ranks:
        return ()
    chosen, of_grade = followed & ranks, f"grade/{'' if grade is None else grade}"
    groups = {f"rank/{rank}": rank in chosen for rank in ranks}
    groups |= dict.fromkeys(("all", f"strategy/{strategy}", of_grade), bool(chosen))
    taken = [f"followed/{group}" for group, is_taken in groups.items() if is_taken]
    return *(f"offered/{group}" for group in groups), *taken, *["chosen"] * len(chosen)


def _opinions(events: list[_Event]) -> Iterator[_Dated]:
    """One for each sitting: its verdict, or else that it was asked for."""
    opinions = sorted((each for each in events if each.kind == Opinion.kind), key=lambda each: "helped" in each.said)
    for opinion in {each.sitting: each for each in opinions}.values():
        names, said = ["asked"], opinion.said
        for group in ("all", f"strategy/{said.get('strategy', '')}") if "helped" in said else ():
            names += [f"opinions/{group}"] + [f"helped/{group}"] * said["helped"]
        yield opinion.time, names


def _survey_replies(events: list[_Event]) -> Iterator[_Dated]:
    """A student who replied on two devices before either synced counts once."""
    replies = [event for event in events if event.kind == SurveyReply.kind and event.said.get("points")]
    for key, reply in {each.said["survey"]: each for each in reversed(replies)}.items():
        picks = (f"survey/{key}/{number}/{point}" for number, point in enumerate(reply.said["points"]))
        yield reply.time, [f"survey/{key}", *picks]
