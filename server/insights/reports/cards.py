"""Works out one student's report card: mastery of the notions that they have begun, and their first answers."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from irt.arrays import Bools, Ints
from irt.bank import numbered
from irt.tracer import DAY
from notions.course.content import Notion
from notions.course.release import Release
from notions.learner.mastery import mastery
from notions.learner.records import UNDATED, Answer
from notions.learner.state import Learner
from server.insights.reports.models import ReportCard
from server.traces.learners import basis_of, may_keep, opened, release_in, replayed
from server.traces.models import Record

# `notion` is a place in the outline's notions, and `question` one in the bank. A skip is not right.
NOTION = np.dtype([("notion", "<i4"), ("level", "<f8"), ("questions", "<i4")])
FIRST = np.dtype([("question", "<i4"), ("time", "<f8"), ("record", "<i8"), ("right", "?")])

_SHORTEST_LIFE = 600.0  # seconds: the history layer counts time no finer
_SHARE_OF_GAP = 0.25


@dataclass(frozen=True)
class Syllabus:
    """A release's notions, by their place."""

    notions: tuple[Notion, ...]
    places: dict[str, int]
    assessed: Bools
    grades: Ints  # the lowest in which each has a question


@lru_cache(maxsize=8)
def syllabus_of(release: Release) -> Syllabus:
    outline = release.outline
    lowest: dict[str, int] = {}
    for listing, grade in zip(outline.listings, outline.item_grades, strict=True):
        for notion in listing.notions:
            lowest[notion] = min(lowest.get(notion, grade), grade)
    ids = [notion.id for notion in outline.notions]
    assessed, grades = np.array([id in lowest for id in ids], bool), np.array([lowest.get(id, 0) for id in ids], int)
    return Syllabus(outline.notions, numbered(ids), assessed, grades)


def write_card(student: int, release: Release, grade: int | None, now: float, most: int | None = None) -> bool:
    """Stores the student's card. False if more than `most` records were left to replay: call it again."""
    replay = replayed(student, release, grade, most)
    if replay.reached is not None:
        return False
    learner = replay.learner
    last_answer = max((last.time for last in learner.tries.values()), default=UNDATED)
    fields = {
        "basis": basis_of(release, grade),
        "number": replay.number,
        "made": now,
        "good_until": now + _life(release, now - last_answer),
        "last_answer": last_answer or None,
        "notions": _begun(learner, now).tobytes(),
        "firsts": _first_answers(student, release).tobytes(),
    }
    with may_keep(student, replay.number) as allowed:
        if allowed:
            ReportCard.objects.update_or_create(student_id=student, course=release.manifest.course, defaults=fields)
    return True


def read_out(card: ReportCard) -> list[dict[str, object]]:
    """For a student's export, whether or not it is up to date."""
    notions = opened(card.course, release_in(card.basis)).outline.notions
    whose = {"course": card.course, "worked_out": datetime.fromtimestamp(card.made, UTC)}
    return [
        whose | {"notion": notions[place].title, "level": level, "questions": questions}
        for place, level, questions in np.frombuffer(card.notions, NOTION).tolist()
    ]


def _life(release: Release, since_last_answer: float) -> float:
    """Seconds for which a card stays valid: less soon after an answer, when the history layer moves fastest."""
    if "history" not in release.manifest.networks:
        return DAY
    return min(max(_SHARE_OF_GAP * since_last_answer, _SHORTEST_LIFE), DAY)


def _begun(learner: Learner, now: float) -> np.ndarray:
    listings, places = learner.release.outline.listings, syllabus_of(learner.release).places
    tried = {notion for place in learner.tries for notion in listings[place].notions if notion in places}
    known = mastery(learner, sorted(tried, key=places.__getitem__), now)
    return np.array([(places[id], each.level, each.questions) for id, each in known.items() if each.questions], NOTION)


def _first_answers(student: int, release: Release) -> np.ndarray:
    """The student's first answer to each question. Later ones follow the feedback, and so say little."""
    rows = Record.objects.filter(student=student, course=release.manifest.course, kind=Answer.kind)
    index, firsts = release.outline.bank.index, {}
    latest_first = rows.graded().order_by("-time", "-number")
    for item, time, pk, correct in latest_first.values_list("graded_by__item", "time", "pk", "correct"):
        if item in index:
            firsts[item] = index[item], time, pk, bool(correct)
    return np.array(list(firsts.values()), FIRST)
