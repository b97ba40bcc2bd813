"""Counts visits, quizzes, followed recommendations and opinions, one student's log at a time.

The terms are those of the notion-graph paper's trace analysis. A recommendation is followed when it is tapped, however
long the student then stays.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Max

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
_STUDENTS_A_STEP = 100
_ONE_IMPORTED = Counter(imported=1)


class _Event(NamedTuple):
    time: float
    course: str
    grade: int | None
    record: dict[str, Any]


@dataclass
class _Quiz:
    grade: int | None
    answers: int = 0
    end: dict[str, Any] | None = None
    offered: int = 0  # chapters
    followed: set[int] = field(default_factory=set)  # ranks


# Figures that are counted in every period which holds that time.
_Dated = tuple[float, Counter[str]]


def count_use(now: float, progress: Callable[[str], None] = lambda _: None) -> UseCount:
    last_record = Record.objects.aggregate(last=Max("pk"))["last"] or 0
    students = list(User.objects.filter(role=Role.STUDENT).values_list("pk", "origin"))
    tallies = defaultdict[str, Counter[str]](Counter)
    for done, (student, origin) in enumerate(students):
        if done % _STUDENTS_A_STEP == 0:
            progress(f"{done:,} of {len(students):,} students counted")
        for course, figures in _by_course(student, now).items():
            for days in PERIODS:
                if own := _within(figures, now - days * DAY if days else -math.inf):
                    tallies[str(UseScope(origin, course, days))].update(own)
    with transaction.atomic():
        UseCount.objects.all().delete()
        return UseCount.objects.create(
            counted=datetime.fromtimestamp(now, UTC), last_record=last_record, tallies=tallies
        )


def _by_course(student: int, now: float) -> dict[str, list[_Dated]]:
    """A visit that takes in two courses is one for each of them, and one in all."""
    events, figures = defaultdict[str, list[_Event]](list), defaultdict[str, list[_Dated]](list)
    log = Record.objects.filter(student=student, kind__in=_KINDS).order_by("time", "number")
    for record, grade, imported in log.plain_with("grade", "imported"):
        for scope in {record["course"], EVERY_COURSE}:
            if imported:
                figures[scope].append((record["time"], _ONE_IMPORTED))
            else:
                events[scope].append(_Event(record["time"], record["course"], grade, record))
    for scope, own in events.items():
        figures[scope] += [*_visits(own, now), *_quizzes(own), *_opinions(own), *_survey_replies(own)]
    return figures


def _within(figures: Iterable[_Dated], since: float) -> Counter[str]:
    """One student's totals since that time, with 0 or 1 for each count of students."""
    own = Counter[str]()
    for time, counts in figures:
        if time >= since:
            own.update(counts)
    own.update(
        students=int(own["visits"] > 0),
        students_with_quiz=int(own["quizzes"] > 0),
        followed_once=int(own["chosen"] >= 1),
        followed_twice=int(own["chosen"] >= 2),
    )
    own.update([f"students/{name}" for name in own if name.startswith("opinions/")])
    return +own


def _visits(events: list[_Event], now: float) -> Iterator[_Dated]:
    visits, last = list[list[_Event]](), -math.inf
    for event in events:
        if event.time - last > MINUTES_BETWEEN_VISITS * 60:
            visits.append([])
        visits[-1].append(event)
        last = event.time
    for visit in visits:
        kinds, began = Counter(event.record["kind"] for event in visit), visit[0].time
        counts = Counter(visits=1, visits_with_quiz=int(Answer.kind in kinds), lessons=kinds[LessonRead.kind])
        if (weeks_ago := int(max(now - began, 0) // (7 * DAY))) < WEEKS:
            counts[f"week/{weeks_ago}"] = 1
        yield began, counts


def _quizzes(events: list[_Event]) -> Iterator[_Dated]:
    """Counts for each quiz, all dated by its start, so that a suggestion and its tap fall in the same period."""
    quizzes: dict[str, tuple[float, _Quiz]] = {}
    for time, _, grade, record in events:
        if (sitting := record.get("sitting")) is None:
            continue
        if sitting not in quizzes:
            quizzes[sitting] = time, _Quiz(grade)
        quiz = quizzes[sitting][1]
        match record["kind"]:
            case Answer.kind:
                quiz.answers += 1
            case SittingEnd.kind:
                quiz.end = record
            case Suggested.kind:
                quiz.offered = len(record["chapters"])
            case Followed.kind:
                quiz.followed.add(record["rank"])
    for began, quiz in quizzes.values():
        if quiz.answers:
            yield began, Counter(quizzes=1, answers=quiz.answers, finished=int(bool(quiz.end)), **_following(quiz))


def _following(quiz: _Quiz) -> dict[str, int]:
    """Counts of suggestions offered and followed. A chapter's quiz is assumed to have offered an Essential."""
    if not quiz.end:
        return {}
    ranks = {*range(1, min(quiz.offered, 3) + 1)}
    if quiz.end.get("purpose", Purpose.CHAPTER) == Purpose.CHAPTER:
        ranks.add(ESSENTIAL)
    if not ranks:
        return {}
    chosen, grade = quiz.followed & ranks, "" if quiz.grade is None else quiz.grade
    groups = {f"rank/{rank}": rank in chosen for rank in ranks}
    groups |= dict.fromkeys(("all", f"strategy/{quiz.end.get('strategy') or ''}", f"grade/{grade}"), bool(chosen))
    counts = {f"offered/{group}": 1 for group in groups}
    return counts | {f"followed/{group}": 1 for group, taken in groups.items() if taken} | {"chosen": len(chosen)}


def _opinions(events: list[_Event]) -> Iterator[_Dated]:
    """One for each sitting: its verdict, or else that it was asked for."""
    opinions = [event.record for event in events if event.record["kind"] == Opinion.kind]
    for record in {each["sitting"]: each for each in sorted(opinions, key=lambda each: "helped" in each)}.values():
        counts = Counter(asked=1)
        for group in ("all", f"strategy/{record.get('strategy', '')}") if "helped" in record else ():
            counts.update({f"opinions/{group}": 1, f"helped/{group}": int(record["helped"])})
        yield record["time"], counts


def _survey_replies(events: list[_Event]) -> Iterator[_Dated]:
    """A student who replied on two devices before either synced counts once."""
    replies = [event.record for event in events if event.record["kind"] == SurveyReply.kind]
    for key, record in {each["survey"]: each for each in reversed(replies) if each.get("points")}.items():
        picks = (f"survey/{key}/{number}/{point}" for number, point in enumerate(record["points"]))
        yield record["time"], Counter([f"survey/{key}", *picks])
